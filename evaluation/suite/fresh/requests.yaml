# Requests that newcomers might type.
# A model wrote and labelled them. It wrote them having seen only the README and pictures of the scenes, and read the
# tools' and the checker's rules only afterwards, to label them and to replace a few. Nothing may be tuned on them.
format: 1
part: fresh
cases:
  remove:
    living_room:
    - say: lose the pouf
      calls: [remove: {target: ottoman}]
      expect: {ottoman: {gone: true}}
    - say: That clock is bugging me, can you take it off the wall for good?
      calls: [remove: {target: clock}]
      expect: {clock: {gone: true}}
    - say: Could you bin those books that are lying on the coffee table? I don't want them in the scene.
      calls: [remove: {target: books}]
      expect: {books: {gone: true}}
    garden:
    - say: that conifer has to go
      calls: [remove: {target: pine tree}]
      expect: {pine tree: {gone: true}}
    dining:
    - say: remove the green chair and the stool
      calls: [remove: {target: [the green chair, stool]}]
      expect: {chair 3 & stool: {gone: true}}
    bedroom:
    - say: A lit candle in a bedroom is a fire hazard, take it away please
      calls: [remove: {target: candle}]
      expect: {candle: {gone: true}}
  paint:
    living_room:
    - say: "couch -> burgundy"
      calls: [paint: {target: sofa, color: burgundy}]
      expect: {sofa: {color: red, shade: dark}}
    - say: marble top coffee table would look so much better, do it
      calls: [paint: {target: coffee table, material: marble}]
      expect: {coffee table: {material: marble}}
    - say: Paint the wall behind the sofa navy.
      calls: [paint: {target: back wall, color: navy}]
      expect: {back wall: {color: blue, shade: dark}}
    - say: Both cushions in pink, please.
      calls: [paint: {target: both cushions, color: pink}]
      expect: {yellow cushion & white cushion: {color: pink}}
    - say: match the curtains to the colour of the sofa
      calls: [paint: {target: curtain, like: sofa, only: color}]
      expect: {curtain: {color_of: sofa}}
    kitchen:
    - say: tile the floor
      calls: [paint: {target: floor, material: tiles}]
      expect: {floor: {material: tiles}}
  add:
    living_room:
    - say: I'd love a candle on the coffee table
      calls: [add: {asset: candle, relation: on, anchor: coffee table}]
      expect: {new candle: {on: coffee table}}
    - say: stick a laptop on the couch pls
      calls: [add: {asset: laptop, relation: on, anchor: sofa}]
      expect: {new laptop: {on: sofa}}
    - say: hang a mirror on the wall above the side table
      calls: [add: {asset: mirror, relation: above, anchor: side table}]
      expect: {new mirror: {above: side table, on: back wall}}
    - say: there should be a trash can beside the tv stand
      calls: [add: {asset: bin, relation: next_to, anchor: tv stand}]
      expect: {new bin: {next_to: tv stand}}
    - say: slide a basket under the coffee table
      calls: [add: {asset: basket, width: 28, height: 22, relation: under, anchor: coffee table}]
      expect: {new *basket: {under: coffee table}}
    - say: spawn 4 cardboard boxes on the floor
      calls: [add: {asset: cardboard box, count: 4, relation: on, anchor: floor}]
      expect: {new 4 cardboard_box: {on: floor}}
    - say: "Hi! First time using this. Could I get a guitar somewhere near the bookshelf? Thanks :)"
      calls: [add: {asset: guitar, relation: next_to, anchor: bookshelf}]
      expect: {new guitar: {gap: [bookshelf, [0, 120]]}}
    - say: hang a pendant light over the coffee table
      calls: [add: {asset: pendant lamp, relation: above, anchor: coffee table}]
      expect: {new pendant_lamp: {above: coffee table}}
    garden:
    - say: The bench needs a lamp post next to it.
      calls: [add: {asset: street lamp, relation: next_to, anchor: bench}]
      expect: {new street_lamp: {next_to: bench}}
    bedroom:
    - say: floor feels bare, add a rug at the foot of the bed
      calls: [add: {asset: rug, relation: in_front_of, anchor: bed}]
      expect: {new rug: {in_front_of: bed}, basket & stool: {on: floor}}
    robot_table:
    - say: I need another cube, a yellow one, next to the red one
      calls: [add: {asset: small cube, color: yellow, relation: next_to, anchor: red cube}]
      expect: {new *cube: {color: yellow, next_to: red cube, on: table}}
  resize:
    living_room:
    - say: The big plant is hogging that corner. Shrink it by about a quarter.
      calls: [resize: {target: plant, factor: 0.75}]
      expect: {plant: {times: {all: [0.68, 0.82]}}}
    - say: tv's too small
      calls: [resize: {target: tv, factor: 1.25}]
      expect: {tv: {times: {width: [1.05, 2.05]}}}
    - say: set floor lamp height to 1.9m
      calls: [resize: {target: floor lamp, height: 1.9 m}]
      expect: {floor lamp: {size: {height: 190}}}
    garden:
    - say: the leafy tree should be 20 feet tall
      calls: [resize: {target: tree 1, height: 20 ft}]
      expect: {tree: {size: {height: 609.6}}}
  turn:
    living_room:
    - say: rotate the cofee table 90 degrees
      calls: [turn: {target: coffee table, degrees: 90}]
      expect: {coffee table: {turned: [90, -90]}}
    - say: Can the armchair look at the TV instead?
      calls: [turn: {target: armchair, facing: tv}]
      expect: {armchair: {facing: tv}}
    office:
    - say: the armchair has its back to me, spin it round
      calls: [turn: {target: armchair, degrees: 180}]
      expect: {armchair: {facing: viewer}}
  move:
    living_room:
    - say: move the yellow cushion over to the armchair
      calls: [move: {target: yellow cushion, relation: on, anchor: armchair}]
      expect: {yellow cushion: {on: armchair}}
    - say: Raise the painting 6 inches.
      calls: [move: {target: picture, direction: up, distance: 6 in}]
      expect: {picture: {moved: up, by: 15.2, on: back wall}}
    - say: scoot the pouf a foot closer to the sofa
      calls: [move: {target: ottoman, direction: towards, anchor: sofa, distance: 1 ft}]
      expect: {ottoman: {closer: sofa, by: [27, 34]}}
    - say: the books on the coffee table belong on the tv stand
      calls: [move: {target: books, relation: on, anchor: tv stand}]
      expect: {books: {at: tv stand}}
    office:
    - say: mug goes on the cabinet
      calls: [move: {target: mug, relation: on, anchor: cabinet}]
      expect: {mug: {on: cabinet}}
    - say: Someone left the box in the middle of the floor. Put it next to the bookshelf.
      calls: [move: {target: cardboard box, relation: next_to, anchor: bookshelf}]
      expect: {cardboard box: {next_to: bookshelf}}
    kitchen:
    - say: frying pan on the stove
      calls: [move: {target: pan, relation: on, anchor: stove}]
      expect: {pan: {on: stove}}
    - say: shift the bin 50cm to the right
      calls: [move: {target: bin, direction: right, distance: 50}]
      expect: {bin: {moved: right, by: 50}}
    dining:
    - say: move the white vase to the dining table
      calls: [move: {target: vase, relation: on, anchor: dining table}]
      expect: {vase: {on: dining table}}
    - say: Lower the hanging lamp by 10 cm
      calls: [move: {target: pendant lamp, direction: down, distance: 10}]
      expect: {pendant lamp: {moved: down, by: 10, above: dining table}}
  references:
    living_room:
    - say: Bring the little plant down from the bookcase and set it on the coffee table.
      calls: [move: {target: succulent, relation: on, anchor: coffee table}]
      expect: {succulent: {on: coffee table}}
    - say: I kill every plant I own. Remove them all.
      calls: [remove: {target: [plant, succulent]}]
      expect: {plant & succulent: {gone: true}}
    garden:
    - say: Make the smallest rock three times as big
      calls: [resize: {target: the smallest rock, factor: 3}]
      expect: {rock: {times: {all: 3}}}
    dining:
    - say: These chairs don't match. Make all four white.
      calls: [paint: {target: all chairs, color: white}]
      expect: {chair & chair 2 & chair 3 & chair 4: {color: white}}
    bedroom:
    - say: put the book on the nightstand that's closer to the window
      calls: [move: {target: book, relation: on, anchor: nightstand 2}]
      expect: {book: {at: nightstand 2}}
    - say: make the left lamp 20% bigger
      calls: [resize: {target: the left lamp, factor: 1.2}]
      expect: {table lamp: {times: {all: 1.2}}}
  light:
    living_room:
    - say: kill the floor lamp's light but leave the lamp where it is
      calls: [light: {target: floor lamp, on: false}]
      expect: {floor lamp: {light: off}}
    - say: make it look like it's the middle of the night
      calls: [light: {time: midnight}]
      expect: {sun & sky: {time: night}}
    - say: The table lamp is way too bright, tone it down
      calls: [light: {target: table lamp, factor: 0.5}]
      expect: {table lamp: {light: dimmer}}
    - say: make the tripod lamp glow blue
      calls: [light: {target: floor lamp, color: blue}]
      expect: {floor lamp: {light_color: blue}}
    office:
    - say: desk lamp off
      calls: [light: {target: desk lamp, on: false}]
      expect: {desk lamp: {light: off}}
    garden:
    - say: gimme golden hour
      calls: [light: {time: golden hour}]
      expect: {sun & sky: {time: low sun}}
    bedroom:
    - say: Bedtime. Switch off both bedside lamps.
      calls: [light: {target: [table lamp 1, table lamp 2], on: false}]
      expect: {table lamp & table lamp 2: {light: off}}
  questions:
    living_room:
    - say: how tall's the bookcase
      calls: [describe: {target: bookshelf}]
      answer: {size: [bookshelf, height]}
    - say: What have I got sitting on the coffee table right now?
      calls: [describe: {target: coffee table}]
      answer: {says: book, omits: [cushion, succulent]}
    - say: count the lamps for me
      calls: [describe: {target: lamps}]
      answer: {says: 2|two}
    - say: distance between pouf and coffee table?
      calls: [describe: {target: ottoman, to: coffee table}]
      answer: {distance: [ottoman, coffee table]}
    - say: Is there room for a piano in here?
      calls: [would_fit: {asset: piano}]
      answer: {affirms: true}
    - say: which is taller, the floor lamp or the bookshelf?
      calls: [describe: {target: floor lamp}, describe: {target: bookshelf}]
      answer: {says: [bookshelf|bookcase, taller|tallest|higher|180|1.8|1.80]}
    - say: what colour is the armchair
      calls: [describe: {target: armchair}]
      answer: {says: orange|brown|tan|rust|terracotta|cognac|sienna}
    - say: are any objects clipping or floating in this level?
      calls: [check: {}]
      uses: check
      answer: {says: no|nothing|none}
    office:
    - say: How wide is the desk? I have a 4 ft space at home.
      calls: [describe: {target: desk}]
      answer: {size: [desk, width]}
    - say: where's my phone?
      calls: [describe: {target: phone}]
      answer: {says: desk, omits: cabinet}
    kitchen:
    - say: whats on the island
      calls: [describe: {target: island}]
      answer: {says: [bread, pan, lemon, plate, board], omits: [kettle, microwave]}
    - say: How much clearance is there between the island and the oven?
      calls: [describe: {target: island, to: stove}]
      answer: {distance: [island, stove]}
    garden:
    - say: how many rocks do we have
      calls: [describe: {target: rocks}]
      answer: {says: 3|three}
    dining:
    - say: which chair is closest to the door?
      calls: [describe: {target: the chair nearest the door}]
      answer: {says: white|chair 4, omits: [chair 2, chair 3]}
    bedroom:
    - say: Would a desk fit under the window?
      calls: [would_fit: {asset: desk, relation: under, anchor: window}]
      answer: {affirms: true}
    - say: how long is the bed
      calls: [describe: {target: bed}]
      answer: {size: [bed, depth]}
    robot_table:
    - say: what's the edge length of the red cube?
      calls: [describe: {target: red cube}]
      answer: {size: [red cube, width]}
    - say: how far is the green ball from the bowl
      calls: [describe: {target: ball, to: bowl}]
      answer: {distance: [ball, bowl]}
  structure:
    living_room:
    - say: we need a second armchair, same as the first
      calls: [duplicate: {target: armchair}]
      expect: {new armchair: {color_of: armchair, material_of: armchair}}
    - say: swap the pouf out for a stool
      calls: [replace: {target: ottoman, asset: stool}]
      expect: {ottoman: {gone: true}, new *stool: {place_of: ottoman}}
    - say: Have the pouf and the armchair trade places
      calls: [swap: {target: [ottoman, armchair]}]
      expect: {ottoman: {place_of: armchair}, armchair: {place_of: ottoman}}
    - say: rename the pouf to Footrest_01
      calls: [rename: {target: ottoman, label: Footrest_01}]
      expect: {ottoman: {label: Footrest_01}}
    office:
    - say: replace that wooden chair with a proper office chair
      calls: [replace: {target: chair, asset: office chair}]
      expect: {chair: {gone: true}, new office_chair: {place_of: chair}}
    kitchen:
    - say: i don't drink tea so the kettle can go. give me a toaster in its spot
      calls: [replace: {target: kettle, asset: toaster}]
      expect: {kettle: {gone: true}, new toaster: {place_of: kettle}}
    dining:
    - say: "red chair and blue chair: switch their positions"
      calls: [swap: {target: [the red chair, the blue chair]}]
      expect: {chair: {place_of: chair 2}, chair 2: {place_of: chair}}
  two_step:
    living_room:
    - say: Get rid of the rug and make the floor concrete.
      calls: [remove: {target: rug}, paint: {target: floor, material: concrete}]
      expect: {rug: {gone: true}, floor: {material: concrete}}
    - say: Add three apples to the coffee table, then paint the armchair black
      calls: [add: {asset: apple, count: 3, relation: on, anchor: coffee table}, paint: {target: armchair, color: black}]
      expect: {new 3 apple: {on: coffee table}, armchair: {color: black}}
    - say: Delete the clock, turn the rug dark grey, and put a bowl on the coffee table.
      calls: [remove: {target: clock}, paint: {target: rug, color: "#404040"}, add: {asset: bowl, relation: on, anchor: coffee table}]
      expect: {clock: {gone: true}, rug: {color: grey, shade: dark}, new bowl: {on: coffee table}}
    office:
    - say: move this onto the desk and make it a little smaller
      select: cactus
      calls: [move: {target: this, relation: on, anchor: desk}, resize: {target: cactus, factor: 0.85}]
      expect: {cactus: {on: desk, times: {all: [0.6, 0.97]}}}
    kitchen:
    - say: put the bread on the chopping board and the plate in the sink
      calls: [move: {target: bread, relation: on, anchor: cutting board}, move: {target: plate, relation: in, anchor: sink}]
      expect: {bread: {on: cutting board}, plate: {in: sink, surface: basin}}
    dining:
    - say: I want the table in walnut and the plant gone
      calls: [paint: {target: dining table, material: walnut}, remove: {target: plant}]
      expect: {dining table: {material: walnut}, plant: {gone: true}}
    bedroom:
    - say: paint it yellow and move it beside the dresser
      select: stool
      calls: [paint: {target: this, color: yellow}, move: {target: stool, relation: next_to, anchor: dresser}]
      expect: {stool: {color: yellow, next_to: dresser}}
    robot_table:
    - say: recolor the ball purple and delete the dice
      calls: [paint: {target: ball, color: purple}, remove: {target: die}]
      expect: {ball: {color: purple}, die: {gone: true}}
  context:
    living_room:
    - say: this should be olive green
      select: armchair
      calls: [paint: {target: this, color: olive}]
      called: [paint: {target: this|it|selected|selection|armchair|a19, color: "olive|darkolivegreen|olivedrab|#808000|#556b2f|#6b8e23|#708238"}]
    - say: don't need this anymore
      select: picture
      calls: [remove: {target: this}]
      expect: {picture: {gone: true}}
    - say: put this next to the armchair
      select: ottoman
      calls: [move: {target: this, relation: next_to, anchor: armchair}]
      expect: {ottoman: {next_to: armchair}}
    - say: what are the dimensions of this thing?
      select: tv stand
      calls: [describe: {target: this}]
      answer: {size: [tv stand, width]}
    - say: hmm, on the TV stand actually
      earlier:
      - say: add a mug on the coffee table
        calls: [add: {asset: mug, relation: on, anchor: coffee table}]
      calls: [move: {target: mug, relation: on, anchor: tv stand}]
      expect: {mug: {at: tv stand}}
    - say: same for the armchair
      earlier:
      - say: make the pouf red
        calls: [paint: {target: ottoman, color: red}]
      calls: [paint: {target: armchair, color: red}]
      expect: {armchair: {color: red}}
    - say: oh no I liked that, bring it back
      earlier:
      - say: delete the yellow cushion
        calls: [remove: {target: yellow cushion}]
      calls: [undo: {}]
      expect: {yellow cushion: {restored: true}}
    - say: cute! now double its size
      earlier:
      - say: put a teddy bear on the sofa
        calls: [add: {asset: teddy bear, relation: on, anchor: sofa}]
      calls: [resize: {target: it, factor: 2}]
      expect: {teddy bear: {times: {all: 2}}}
    - say: too dull. try orange
      earlier:
      - say: make the sofa grey
        calls: [paint: {target: sofa, color: grey}]
      calls: [paint: {target: sofa, color: orange}]
      expect: {sofa: {color: orange}}
    - say: two more of those
      earlier:
      - say: put a blue bottle on the coffee table
        calls: [add: {asset: bottle, color: blue, relation: on, anchor: coffee table}]
      calls: [duplicate: {target: bottle, count: 2}]
      expect: {new 2 bottle: {color: blue, on: coffee table}}
    - say: ctrl z
      earlier:
      - say: move the pouf next to the TV stand
        calls: [move: {target: ottoman, relation: next_to, anchor: tv stand}]
      calls: [undo: {}]
      expect: {ottoman: {restored: true}}
    - say: actually the red was good, redo it
      earlier:
      - say: paint the sofa red
        calls: [paint: {target: sofa, color: red}]
      - say: undo
        calls: [undo: {}]
      calls: [redo: {}]
      expect: {sofa: {color: red}}
    office:
    - say: sorry, I meant the standing one
      earlier:
      - say: make the desk lamp red
        calls: [paint: {target: desk lamp, color: red}]
      calls: [repeat: {target: floor lamp, instead: true}]
      expect: {desk lamp: {restored: true}, floor lamp: {color: red}}
    garden:
    - say: copy this and put the copy behind the bench
      select: bush
      calls: [duplicate: {target: this, relation: behind, anchor: bench}]
      expect: {new bush: {behind: bench}}
    dining:
    - say: still kinda small, keep going
      earlier:
      - say: make the white vase bigger
        calls: [resize: {target: vase, factor: 1.25}]
      calls: [resize: {target: it, factor: 1.15}]
      expect: {vase: {times: {all: [1.03, 1.55]}}}
    bedroom:
    - say: roll back my last two changes
      earlier:
      - say: delete the stool
        calls: [remove: {target: stool}]
      - say: make the wardrobe white
        calls: [paint: {target: wardrobe, color: white}]
      calls: [undo: {steps: 2}]
      expect: {stool & wardrobe: {restored: true}}
  features:
    living_room:
    - say: give me a top down view of the room
      calls: [look: {side: top}]
      called: [look: {side: top}]
    - say: zoom in on the bookshelf
      calls: [look: {target: bookshelf}]
      called: [look: {target: bookshelf|bookcase|a24}]
    - say: I need 24 RGB-D views orbiting the armchair
      calls: [capture: {target: armchair, views: 24, passes: [rgb, depth], rig: orbit}]
      called: [capture: {target: armchair|a19, views: 24, passes: [depth]}]
    - say: render a nice path traced still of the room
      calls: [capture: {quality: photo, rig: view}]
      called: [capture: {quality: photo}]
    - say: export as glb so I can open it in blender
      calls: [download: {format: glb}]
      uses: download
      answer: {says: glb|export.glb|scene.glb}
    - say: get me a COLMAP dataset of the sofa, 40 images
      calls: [capture: {target: sofa, views: 40, format: colmap}]
      called: [capture: {target: sofa|couch|a13, views: 40, format: colmap}]
    - say: put a guy in the room and send him over to the TV
      calls: [add: {asset: person}, go: {target: person, anchor: tv}]
      uses: go
      expect: {new person: {gap: [tv, [0, 100]]}}
    - say: have them run to the armchair
      earlier:
      - say: add a person
        calls: [add: {asset: person}]
      calls: [go: {target: person, anchor: armchair, pace: run}]
      called: [go: {anchor: armchair|a19, pace: run}]
    - say: I want one of those spider robots crawling to the pouf
      calls: [add: {asset: spider}, go: {target: spider, anchor: ottoman}]
      uses: go
      expect: {new spider: {gap: [ottoman, [0, 80]]}}
    - say: Can I see 6 different arrangements of this room's furniture?
      calls: [explore: {count: 6}]
      called: [explore: {count: 6}]
    - say: Generate 200 training images of this room with randomized lighting and segmentation masks
      calls: [make_dataset: {count: 200, randomize: [lighting], passes: [instance]}]
      called: [make_dataset: {count: 200, randomize: [lighting], passes: [instance|semantic]}]
    - say: I need a spreadsheet of where everything is, csv is fine
      calls: [download: {format: csv}]
      called: [download: {format: csv}]
    - say: drop in a lizard creature
      calls: [add: {asset: lizard}]
      expect: {new *lizard*: {}}
    office:
    - say: Save this out as USDZ for me
      calls: [download: {format: usdz}]
      called: [download: {format: usdz}]
    - say: shoot 16 views of the desk with normals and instance masks
      calls: [capture: {target: desk, views: 16, passes: [rgb, normal, instance]}]
      called: [capture: {target: desk|a30, views: 16, passes: [normal, instance]}]
    kitchen:
    - say: Scatter some random clutter over the island, I need a messy scene for testing a detector
      calls: [generate: {generator: clutter, anchor: on the island}]
      called: [generate: {generator: clutter}]
    garden:
    - say: surround this place with woods
      calls: [generate: {generator: forest, anchor: around the bench}]
      called: [generate: {generator: forest}]
    - say: populate the area with 10 people wandering about
      calls: [crowd: {count: 10}]
      uses: crowd
      expect: {new 10 person: {}}
    - say: Design me a four legged critter with a long neck and train it to walk
      calls: [make_creature: {name: critter, legs: 4, neck_length: 50, train: true}]
      called: [make_creature: {legs: 4, train: true}]
    - say: procedurally generate some rolling hills
      calls: [generate: {generator: terrain}]
      called: [generate: {generator: terrain}]
    dining:
    - say: Take a photorealistic shot of the table for my portfolio
      calls: [capture: {target: dining table, quality: photo}]
      called: [capture: {target: table|a30, quality: photo}]
    bedroom:
    - say: cook up 50 labelled training samples of this room with the materials randomised
      calls: [make_dataset: {count: 50, randomize: [materials]}]
      called: [make_dataset: {count: 50, randomize: [materials]}]
    - say: Add a woman and make her walk to the wardrobe.
      calls: [add: {asset: woman}, go: {target: it, anchor: wardrobe}]
      uses: go
      expect: {new person: {gap: [wardrobe, [0, 100]]}}
    robot_table:
    - say: Capture 30 views of the bowl in BOP format for pose estimation
      calls: [capture: {target: bowl, views: 30, format: bop}]
      called: [capture: {target: bowl|a6, views: 30, format: bop}]
  physics:
    living_room:
    - say: let a basketball fall onto the coffee table from a metre up
      calls: [drop: {asset: basketball, anchor: coffee table, height: 1 m}]
      called: [drop: {asset: basketball, anchor: coffee table|a16, height: 100}]
    - say: knock the floor lamp over
      calls: [topple: {target: floor lamp, direction: {X: 1, Y: 0.3, Z: 0}}]
      expect: {floor lamp: {toppled: true}, plant & coffee table & books & white cushion & yellow cushion & armchair: {may_move: true}}
    - say: chuck a tennis ball at the tv
      calls: [throw: {asset: ball, color: yellow, anchor: tv}]
      called: [throw: {asset: ball, anchor: tv|television|a27}]
    office:
    - say: Push the mug off the desk and let's see where it lands
      calls: [push: {target: mug, direction: {X: 1, Y: 0, Z: 0}, distance: 20}]
      uses: push
      expect: {mug: {at: floor|chair|bin}}
    garden:
    - say: kick the ball towards the bench
      calls: [push: {target: ball, anchor: bench}]
      expect: {ball: {closer: bench, may_move: true}, bench & rock 2: {may_move: true}}
    robot_table:
    - say: run the physics for 2 seconds
      calls: [simulate: {seconds: 2}]
      called: [simulate: {seconds: 2}]
  what_if:
    living_room:
    - say: If someone shoved the side table, would the lamp on it survive?
      calls: [what_if: {action: bump, target: table lamp, worlds: 16}]
      uses: what_if
      answer: {says: [worlds, lamp]}
    dining:
    - say: hypothetically, does the wine glass tip over if the table gets a hard knock?
      calls: [what_if: {action: bump, target: wine glass, strength: hard, worlds: 16}]
      uses: what_if
      answer: {says: [worlds, glass]}
  containers:
    office:
    - say: Pack the laptop into the cardboard box.
      calls: [move: {target: laptop, relation: in, anchor: cardboard box}]
      expect: {laptop: {in: cardboard box}}
    kitchen:
    - say: The lemon should be in the fridge.
      calls: [move: {target: lemon, relation: in, anchor: fridge}]
      expect: {lemon: {in: fridge}}
    garden:
    - say: tidy the ball away into the crate
      calls: [move: {target: ball, relation: in, anchor: crate}]
      expect: {ball: {in: crate}}
    dining:
    - say: fill the bowl with 3 oranges
      calls: [add: {asset: orange, count: 3, relation: in, anchor: bowl}]
      expect: {new 3 orange: {in: bowl}}
    bedroom:
    - say: teddy in the basket
      calls: [move: {target: teddy bear, relation: in, anchor: basket}]
      expect: {teddy bear: {in: basket}}
  joints:
    office:
    - say: open the door, it's stuffy in here
      calls: [open: {target: door}]
      expect: {door: {joints: {door: [30, 180]}}}
    kitchen:
    - say: pop the microwave open
      calls: [open: {target: microwave}]
      expect: {microwave: {joints: {door: [30, 180]}}}
    - say: ok shut it again
      earlier:
      - say: open the fridge
        calls: [open: {target: fridge}]
      calls: [open: {target: fridge, close: true}]
      expect: {fridge: {joints: {door: 0, freezer drawer: 0}}}
    bedroom:
    - say: open up the wardrobe so i can see inside
      calls: [open: {target: wardrobe}]
      expect: {wardrobe: {joints: {left door: [30, 180], right door: [30, 180]}}}
    robot_table:
    - say: close the gripper
      calls: [open: {target: robot arm, close: true}]
      expect: {robot arm: {joints: {gripper: [-15, 3]}}}
  arrangements:
    kitchen:
    - say: Two stools in front of the island would be great
      calls: [add: {asset: stool, count: 2, relation: in_front_of, anchor: island}]
      expect: {new 2 *stool: {in_front_of: island}}
    garden:
    - say: Put 4 chairs round the marble table
      calls: [add: {asset: chair, count: 4, relation: around, anchor: round table}]
      expect: {new 4 chair: {around: round table}}
  robots:
    robot_table:
    - say: robot, pick up the green ball and put it in the bowl
      calls: [pick_and_place: {target: ball, relation: in, anchor: bowl}]
      uses: pick_and_place
      expect: {ball: {in: bowl}}
    - say: use the gripper to place the die on top of the red block
      calls: [pick_and_place: {target: die, relation: on, anchor: red cube}]
      uses: pick_and_place
      expect: {die: {on: red cube}, red cube: {may_move: true}}
    - say: Get the arm to grab the blue cube and set it down beside the ball
      calls: [pick_and_place: {target: blue cube, relation: next_to, anchor: ball}]
      uses: pick_and_place
      expect: {blue cube: {next_to: ball, on: table}}
    - say: now the blue one
      earlier:
      - say: have the arm put the red cube in the bowl
        calls: [pick_and_place: {target: red cube, relation: in, anchor: bowl}]
      calls: [pick_and_place: {target: blue cube, relation: in, anchor: bowl}]
      uses: pick_and_place
      expect: {blue cube: {in: bowl}, red cube: {in: bowl}}
