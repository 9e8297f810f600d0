# A model wrote these requests and labelled them. It wrote them having seen only the README and pictures of the scenes,
# and read the tools and the checker afterwards, to label them.
# Given calls ask for tiny pictures and few worlds, to be quick; no check depends on that.
format: 1
part: dev
cases:
  newcomers:
    living_room:
    - say: "that pouf is just in the way, lose it"  # L01
      calls: [remove: {target: ottoman}]
      expect: {ottoman: {gone: true}}
    - say: "Could we try the armchair in a deep burgundy?"  # L02
      calls: [paint: {target: armchair, color: burgundy}]
      expect: {armchair: {color: red, shade: dark}}
    - say: "couch needs a third cushion, a pink one"  # L03
      calls: [add: {asset: cushion, color: pink, relation: on, anchor: sofa}]
      expect: {new cushion: {on: sofa, color: pink}}
    - say: "Bring the little plant down off the bookcase and stand it on the coffee table."  # L04
      calls: [move: {target: succulent, relation: on, anchor: coffee table}]
      expect: {succulent: {on: coffee table}}
    - say: "tv 25% bigger"  # L05
      calls: [resize: {target: tv, factor: 1.25}]
      expect: {tv: {times: {all: 1.25}}}
    - say: "The picture is hanging too low. Up 8 inches please."  # L06
      calls: [move: {target: picture, direction: up, distance: 8 in}]
      expect: {picture: {moved: up, by: 20.3, on: back wall}}
    - say: "swivel the armchair so whoever sits there is looking at the telly"  # L07
      calls: [turn: {target: armchair, facing: tv}]
      expect: {armchair: {facing: tv}}
    - say: "what's the height of the bookcase, floor to top?"  # L08
      calls: [describe: {target: bookshelf}]
      answer: {size: [bookshelf, height]}
    - say: "Movie night! Kill both lamps."  # L09
      calls: [light: {target: both lamps, on: false}]
      expect: {table lamp & floor lamp: {light: off}}
    - say: "this would look way better in marble"  # L10
      select: coffee table
      calls: [paint: {target: this, material: marble}]
      expect: {coffee table: {material: marble}}
    - say: "hmm, on the TV stand instead"  # L11
      earlier:
      - {say: "add a candle on the coffee table", calls: [add: {asset: candle, relation: on, anchor: coffee table}]}
      calls: [move: {target: candle, relation: on, anchor: tv stand}]
      expect: {candle: {on: tv stand}}
    - say: "I want the yellow pillow on the armchair and the white one gone"  # L12
      calls: [move: {target: yellow cushion, relation: on, anchor: armchair}, remove: {target: white cushion}]
      expect: {yellow cushion: {on: armchair}, white cushion: {gone: true}}
    - say: "Is there anything sitting on the side table?"  # L13
      calls: [describe: {target: side table}]
      answer: {says: lamp, omits: [succulent, floor lamp]}
    - say: "dupe the pouf"  # L14
      calls: [duplicate: {target: ottoman}]
      expect: {new ottoman: {color_of: ottoman}}
    - say: "I keep losing the remote. Leave one on the coffee table for me?"  # L15
      calls: [add: {asset: remote control, relation: on, anchor: coffee table}]
      expect: {new remote_control: {on: coffee table}}
    - say: "set floor lamp height = 1.4m"  # L16
      calls: [resize: {target: floor lamp, height: 1.4 m}]
      expect: {floor lamp: {size: {height: 140}}}
    - say: "same for the curtains"  # L17
      earlier:
      - {say: "make the rug grey", calls: [paint: {target: rug, color: grey}]}
      calls: [repeat: {target: curtains}]
      expect: {curtain: {color: grey}}
    - say: "have the big plant and the pouf trade places"  # L18
      calls: [swap: {target: [plant, ottoman]}]
      expect: {plant: {place_of: ottoman}, ottoman: {place_of: plant}}
    - say: "Let's see what this place looks like at night"  # L19
      calls: [light: {time: night}]
      expect: {sun & sky: {time: night}}
    - say: "how many cushions have we got in here"  # L20
      calls: [describe: {target: cushions}]
      answer: {says: 2|two}
    - say: "spawn an NPC and send him over to the TV"  # L22
      calls: [add: {asset: person}, go: {target: person, anchor: tv}]
      uses: go
      expect: {new person: {gap: [tv stand, [0, 90]]}}
    - say: "oh no no no, I didn't mean that, go back"  # L23
      earlier:
      - {say: "delete the sofa", calls: [remove: {target: sofa}]}
      calls: [undo: {}]
      expect: {sofa & yellow cushion & white cushion: {restored: true}}
    - say: "Give me a GLB of this room so I can open it in Blender"  # L24
      calls: [download: {format: glb}]
      uses: download
      answer: {says: glb}
    - say: "Can I get a proper path-traced beauty shot of the bookshelf?"  # L26
      calls: [capture: {target: bookshelf, quality: photo, width: 64, height: 48}]
      called: [capture: {target: bookshelf|bookcase, quality: photo}]
    - say: "my kid wants to see the spider crawl over to the pouf, can you put one in and do that"  # L27
      calls: [add: {asset: spider}, go: {target: spider, anchor: ottoman}]
      uses: go
      expect: {new spider: {gap: [ottoman, [0, 70]]}, ottoman: {may_move: true}}
    office:
    - say: "chuck the mug in the bin"  # O01
      calls: [move: {target: mug, relation: in, anchor: bin}]
      expect: {mug: {in: bin}, bin: {may_move: true}}
    - say: "There's a monitor but no keyboard on the desk. Fix that."  # O02
      calls: [add: {asset: keyboard, relation: on, anchor: desk}]
      expect: {new keyboard: {on: desk}}
    - say: "Please move the cactus to the top of the bookshelf."  # O03
      calls: [move: {target: cactus, relation: on, anchor: bookshelf, surface: top}]
      expect: {cactus: {on: bookshelf, surface: top}}
    - say: "armchair: rotate 180"  # O04
      calls: [turn: {target: armchair, degrees: 180}]
      expect: {armchair: {turned: 180}}
    - say: "How wide is the desk? I have to get it through a doorway."  # O05
      calls: [describe: {target: desk}]
      answer: {size: [desk, width]}
    - say: "shove the cardboard box up against the left wall"  # O06
      calls: [move: {target: cardboard box, relation: against, anchor: left wall}]
      expect: {cardboard box: {against: left wall}}
    - say: "the desk lamp is way too dim"  # O07
      calls: [light: {target: desk lamp, factor: 2}]
      expect: {desk lamp: {light: brighter}}
    - say: "put this under the desk"  # O09
      select: bin
      calls: [move: {target: this, relation: under, anchor: desk}]
      expect: {bin: {under: desk}}
    - say: "pack the laptop and the phone into the box"  # O10
      calls: [move: {target: [laptop, phone], relation: in, anchor: cardboard box}]
      expect: {laptop & phone: {in: cardboard box}}
    - say: "whats the gap between the desk and the bookshelf"  # O11
      calls: [describe: {target: desk, to: bookshelf}]
      answer: {distance: [desk, bookshelf]}
    - say: "actually yellow"  # O12
      earlier:
      - {say: "make the mug blue", calls: [paint: {target: mug, color: blue}]}
      calls: [paint: {target: mug, color: yellow}]
      expect: {mug: {color: yellow}}
    - say: "Hang a mirror on the left wall, then get rid of the clock."  # O13
      calls: [add: {asset: mirror, relation: on, anchor: left wall}, remove: {target: clock}]
      expect: {new mirror: {on: left wall}, clock: {gone: true}}
    - say: "i'd like a small table beside the armchair with a book on it"  # O14
      calls: [add: {asset: side table, relation: next_to, anchor: armchair}, add: {asset: book, relation: on, anchor: side table}]
      expect: {new side_table|round_table|coffee_table: {next_to: armchair}, new book: {on: new side_table|round_table|coffee_table}}
    - say: "Clear everything off the desk, just delete it all, but keep the desk"  # O15
      calls: [remove: {target: everything on the desk}]
      expect: {monitor & laptop & desk lamp & mug & phone: {gone: true}}
    - say: "nudge the armchair 2 ft to the right"  # O16
      calls: [move: {target: armchair, direction: right, distance: 2 ft}]
      expect: {armchair: {moved: right, by: 61}}
    - say: "bit much. shrink it a little"  # O18
      earlier:
      - {say: "make the cactus twice as big", calls: [resize: {target: cactus, factor: 2}]}
      calls: [resize: {target: cactus, factor: 0.85}]
      expect: {cactus: {times: {all: [0.6, 0.97]}}}
    - say: "give the back wall a coat of navy"  # O19
      calls: [paint: {target: back wall, color: navy}]
      expect: {back wall: {color: blue, shade: dark}}
    - say: "Run a collision check: is anything intersecting or floating?"  # O20
      calls: [check: {}]
      uses: check
      answer: {says: nothing|no|none}
    - say: "open up the cabinet doors so I can see inside"  # O21
      calls: [open: {target: cabinet, part: doors}]
      expect: {cabinet: {joints: {left door: [45, 180], right door: [45, 180]}}}
    - say: "If someone knocked into the desk hard, does the monitor topple?"  # O22
      calls: [what_if: {action: bump, target: monitor, strength: hard, worlds: 16}]
      uses: what_if
      answer: {says: [worlds, monitor]}
    - say: "Render 40 views of the desk with instance masks, COCO format."  # O23
      calls: [capture: {target: desk, views: 40, passes: [rgb, instance], format: coco, width: 64, height: 48}]
      called: [capture: {target: desk, views: 40, format: coco}]
    - say: "now get them to run to the door"  # O24
      earlier:
      - {say: "add a person", calls: [add: {asset: person}]}
      calls: [go: {target: person, anchor: door, pace: run}]
      called: [go: {anchor: door, pace: run}]
    - say: "dump the layout to a csv"  # O25
      calls: [download: {format: csv}]
      called: [download: {format: csv}]
    - say: "lob a tennis ball at the cardboard box"  # O26
      calls: [throw: {asset: ball, color: yellow, anchor: cardboard box}]
      called: [throw: {asset: ball, anchor: box}]
    kitchen:
    - say: "pop the bread on the chopping board"  # K02
      calls: [move: {target: bread, relation: on, anchor: cutting board}]
      expect: {bread: {on: cutting board}}
    - say: "that plate is dirty, into the sink with it"  # K03
      calls: [move: {target: plate, relation: in, anchor: sink}]
      expect: {plate: {in: sink, surface: basin}}
    - say: "add 3 apples to the island"  # K04
      calls: [add: {asset: apple, count: 3, relation: on, anchor: island}]
      expect: {new 3 apple: {on: island}}
    - say: "We need two bar stools in front of the island"  # K05
      calls: [add: {asset: bar stool, count: 2, relation: in_front_of, anchor: island}]
      expect: {new 2 bar_stool: {in_front_of: island}}
    - say: "make the fridge cherry red, like a retro one"  # K06
      calls: [paint: {target: fridge, color: red}]
      expect: {fridge: {color: red, material: "*"}}
    - say: "where's the kettle?"  # K07
      calls: [describe: {target: kettle}]
      answer: {says: counter, omits: island}
    - say: "Swap the lemon out for an orange."  # K08
      calls: [replace: {target: lemon, asset: orange}]
      expect: {lemon: {gone: true}, new orange: {place_of: lemon}}
    - say: "move it over to the island and make it black"  # K10
      select: kettle
      calls: [move: {target: this, relation: on, anchor: island}, paint: {target: kettle, color: black}]
      expect: {kettle: {on: island, color: black}}
    - say: "List the objects on the kitchen island."  # K11
      calls: [describe: {target: island}]
      answer: {says: [board, bread, lemon, pan, plate], omits: [kettle, microwave]}
    - say: "I never use the microwave. Take it out and put a toaster on the counter."  # K12
      calls: [remove: {target: microwave}, add: {asset: toaster, relation: on, anchor: counter}]
      expect: {microwave: {gone: true}, new toaster: {on: counter}}
    - say: "trash can shoud be next to the door"  # K14
      calls: [move: {target: bin, relation: next_to, anchor: door}]
      expect: {bin: {next_to: door}}
    - say: "hang a pendant light over the island"  # K16
      calls: [add: {asset: pendant lamp, relation: above, anchor: island}]
      expect: {new pendant_lamp: {above: island}}
    - say: "pull the island 40cm towards me"  # K17
      calls: [move: {target: island, direction: forward, distance: 40}]
      expect: {island: {moved: forward, by: 40}}
    - say: "Is there room for a dining table by the window? Don't add it yet."  # K18
      calls: [would_fit: {asset: dining table, relation: next_to, anchor: window}]
      answer: {affirms: true}
    - say: "stick a bottle in the fridge"  # K19
      calls: [add: {asset: bottle, relation: in, anchor: fridge}]
      expect: {new bottle|wine_bottle|beer_bottle: {in: fridge}}
    - say: "Open the fridge door halfway."  # K20
      calls: [open: {target: fridge, part: door, fraction: 0.5}]
      expect: {fridge: {joints: {door: [40, 70], freezer drawer: 0}}}
    - say: "give the lemon a good flick so it rolls to the left"  # K22
      calls: [push: {target: lemon, direction: left}]
      uses: push
      expect: {lemon: {closer: left wall, may_move: true}, cutting board & bread: {may_move: true}}
    - say: "For my detector I need 200 randomised versions of this kitchen with segmentation masks"  # K23
      calls: [make_dataset: {count: 200, passes: [instance], width: 64, height: 48}]
      called: [make_dataset: {count: 200, passes: [instance|semantic]}]
    - say: "export as usdz pls"  # K24
      calls: [download: {format: usdz}]
      called: [download: {format: usdz}]
    - say: "Scan the kettle for NeRF training, 80 cameras."  # K25
      calls: [capture: {target: kettle, views: 80, format: nerf, width: 64, height: 48}]
      called: [capture: {target: kettle, views: 80}]
    garden:
    - say: "get rid of the tiniest rock"  # G01
      calls: [remove: {target: the smallest rock}]
      expect: {rock: {gone: true}}
    - say: "Ball goes in the crate."  # G02
      calls: [move: {target: ball, relation: in, anchor: crate}]
      expect: {ball: {in: crate}}
    - say: "I want the pine to be 20 feet tall"  # G03
      calls: [resize: {target: pine tree, height: 20 ft}]
      expect: {pine tree: {size: {height: 609.6}}}
    - say: "put four chairs round the table"  # G04
      calls: [add: {asset: chair, count: 4, relation: around, anchor: round table}]
      expect: {new 4 chair: {around: round table}}
    - say: "It's autumn, so the leafy tree should be orange"  # G05
      calls: [paint: {target: tree 1, color: orange}]
      expect: {tree: {color: orange}}
    - say: "how many rocks?"  # G06
      calls: [describe: {target: rocks}]
      answer: {says: three|3 rocks|are 3|has 3|have 3}
    - say: "turn the bench toward the pine tree"  # G07
      calls: [turn: {target: bench, facing: pine tree}]
      expect: {bench: {facing: pine tree}}
    - say: "this grey ground is depressing, can it be grass"  # G08
      calls: [paint: {target: ground, material: grass}]
      expect: {ground: {material: grass}}
    - say: "place a barrel between the crate and the bench"  # G09
      calls: [add: {asset: barrel, relation: between, anchor: [crate, bench]}]
      expect: {new barrel: {between: [crate, bench]}}
    - say: "3 more like this in a row"  # G10
      select: bush
      calls: [duplicate: {target: this, count: 3, arrangement: row}]
      expect: {new 3 bush: {arranged: row}}
    - say: "Distance from the ball to the biggest rock?"  # G11
      calls: [describe: {target: ball, to: the biggest rock}]
      answer: {distance: [ball, rock 2]}
    - say: "golden hour vibes please"  # G12
      calls: [light: {time: golden hour}]
      expect: {sun & sky: {time: low sun}}
    - say: "make it half the size"  # G13
      earlier:
      - {say: "put a watering can on the table", calls: [add: {asset: watering can, relation: on, anchor: round table}]}
      calls: [resize: {target: it, factor: 0.5}]
      expect: {watering can: {times: {all: 0.5}}}
    - say: "Plop a street lamp behind the bench"  # G14
      calls: [add: {asset: street lamp, relation: behind, anchor: bench}]
      expect: {new street_lamp: {behind: bench}}
    - say: "delete all rocks + the crate"  # G15
      calls: [remove: {target: [all rocks, crate]}]
      expect: {rock & rock 2 & rock 3 & crate: {gone: true}}
    - say: "Lay the crate upside down"  # G16
      calls: [turn: {target: crate, rotation: {Roll: 180}}]
      expect: {crate: {toppled: true, on: ground, moved: up, by: 30}}
    - say: "sorry, I meant the one on the right"  # G17
      earlier:
      - {say: "paint the left rock white", calls: [paint: {target: the left rock, color: white}]}
      calls: [repeat: {target: the rock on the right, instead: true}]
      expect: {rock: {restored: true}, rock 3: {color: white}}
    - say: "move the table closer to the bench, it's miles away"  # G18
      calls: [move: {target: round table, direction: towards, anchor: bench, distance: 100}]
      expect: {round table: {closer: bench, may_move: true}}
    - say: "Surround all this with a birch wood"  # G19
      calls: [generate: {generator: forest, params: {species: birch, width: 40 m}}]
      called: [generate: {generator: forest, params: {species: birch}}]
    - say: "kick the ball at the bench"  # G20
      calls: [throw: {target: ball, anchor: bench}]
      expect: {ball: {closer: bench, may_move: true}, bench & rock & rock 2: {may_move: true}}
    - say: "I'd love to see a lizard scurry to the big rock"  # G21
      calls: [add: {asset: lizard}, go: {target: lizard, anchor: the biggest rock}]
      uses: go
      expect: {new lizard: {gap: [rock 2, [0, 70]]}, ball: {may_move: true}}
    - say: "generate some rolling hills for the terrain"  # G23
      calls: [generate: {generator: terrain}]
      called: [generate: {generator: terrain}]
    - say: "too crowded, thin the trees out"  # G24
      earlier:
      - {say: "generate a forest", calls: [generate: {generator: forest}]}
      calls: [regenerate: {params: {density: less}}]
      called: [regenerate: {params: {density: less|0.1|0.15|0.2|0.25|0.3|0.35|0.4|-0.1|-0.2|-0.25|-0.3|x0.5|x0.6|x0.7|x0.75|x0.8}}]
    - say: "Design me a four-legged critter with a long neck"  # G25
      calls: [make_creature: {name: critter, legs: 4, neck_length: 50}]
      called: [make_creature: {legs: 4}]
    - say: "have them stroll to the pine and after that to the crate"  # G26
      earlier:
      - {say: "add a person", calls: [add: {asset: person}]}
      calls: [go: {target: person, via: [pine tree], anchor: crate}]
      uses: go
      expect: {person: {gap: [crate, [0, 90]], joints: {}}}  # joints lets the pose change
    dining:
    - say: "The mismatched chairs drive me nuts. All four black, please."  # D01
      calls: [paint: {target: all chairs, color: black}]
      expect: {chair & chair 2 & chair 3 & chair 4: {color: black}}
    - say: "put a couple of oranges in the bowl"  # D03
      calls: [add: {asset: orange, count: 2, relation: in, anchor: bowl}]
      expect: {new 2 orange: {in: bowl}}
    - say: "Would you kindly bring the white vase over to the dining table?"  # D04
      calls: [move: {target: vase, relation: on, anchor: dining table}]
      expect: {vase: {on: dining table}}
    - say: "red chair and blue chair switch spots"  # D05
      calls: [swap: {target: [the red chair, the blue chair]}]
      expect: {chair: {place_of: chair 2}, chair 2: {place_of: chair}}
    - say: "which things have I got standing on the cabinet back there?"  # D06
      calls: [describe: {target: cabinet}]
      answer: {says: [vase, teapot], omits: [bottle, bowl]}
    - say: "dim the hanging lamp to half"  # D07
      calls: [light: {target: pendant lamp, factor: 0.5}]
      expect: {pendant lamp: {light: dimmer, lumens: 600}}
    - say: "Slide a rug under the table."  # D08
      calls: [add: {asset: rug, relation: under, anchor: dining table}]
      expect: {new rug: {under: dining table}, dining table & chair & chair 2 & chair 3 & chair 4: {may_move: true}}
    - say: "tuck this in next to the plant"  # D09
      select: stool
      calls: [move: {target: this, relation: next_to, anchor: plant}]
      expect: {stool: {next_to: plant}}
    - say: "only one wine glass?? add another next to it"  # D10
      calls: [add: {asset: wine glass, relation: next_to, anchor: wine glass}]
      expect: {new wine_glass: {next_to: wine glass, on: dining table}}
    - say: "How high is the tabletop off the floor?"  # D11
      calls: [describe: {target: dining table}]
      answer: {size: [dining table, height]}
    - say: "Make the table walnut and the cabinet too"  # D12
      calls: [paint: {target: [dining table, cabinet], material: walnut}]
      expect: {dining table & cabinet: {material: walnut}}
    - say: "keep going, same again"  # D13
      earlier:
      - {say: "move the plant 50 cm to the left", calls: [move: {target: plant, direction: left, distance: 50}]}
      calls: [move: {target: plant, direction: left, distance: 50}]
      expect: {plant: {moved: left, by: 50}}
    - say: "the painting's too small for that wall, go 1.5x"  # D14
      calls: [resize: {target: picture, factor: 1.5}]
      expect: {picture: {times: {width: 1.5, height: 1.5}}}
    - say: "hide the pendant lamp for now, it blocks my view of the picture"  # D15
      calls: [hide: {target: pendant lamp}]
      expect: {pendant lamp: {hidden: true}}
    - say: "Delete every chair except the white one."  # D16
      calls: [remove: {target: every chair except the white one}]
      expect: {chair & chair 2 & chair 3: {gone: true}}
    - say: "move the clock onto the left wall"  # D17
      calls: [move: {target: clock, relation: on, anchor: left wall}]
      expect: {clock: {on: left wall}}
    - say: "how tall is this thing"  # D18
      select: bottle
      calls: [describe: {target: this}]
      answer: {size: [bottle, height]}
    - say: "make the stool the same colour as the red chair"  # D19
      calls: [paint: {target: stool, like: the red chair}]
      expect: {stool: {color: red, material: "*"}}
    - say: "knock the bottle over"  # D20
      calls: [topple: {target: bottle}]
      expect: {bottle: {toppled: true}, bowl & chair 2 & chair 4: {may_move: true}}
    - say: "Would the wine glass stay standing in an earthquake?"  # D21
      calls: [what_if: {action: bump, target: wine glass, strength: hard, success: upright, worlds: 16}]
      uses: what_if
      answer: {says: [worlds, wine glass]}
    - say: "on second thought redo that"  # D22
      earlier:
      - {say: "remove the bowl", calls: [remove: {target: bowl}]}
      - {say: "undo", calls: [undo: {}]}
      calls: [redo: {}]
      expect: {bowl: {gone: true}}
    - say: "snap a nice photo of the table for my portfolio"  # D23
      calls: [capture: {target: dining table, quality: photo, width: 64, height: 48}]
      called: [capture: {target: table, quality: photo}]
    - say: "Come up with 6 different dining room arrangements I can pick from"  # D24
      calls: [explore: {generator: room, count: 6, params: {kind: dining_room}}]
      called: [explore: {count: 6, params: {kind: dining|dining_room}}]
    bedroom:
    - say: "teddy wants to sit on the stool"  # B01
      calls: [move: {target: teddy bear, relation: on, anchor: stool}]
      expect: {teddy bear: {on: stool}}
    - say: "Switch off the lamp on the left side of the bed."  # B02
      calls: [light: {target: the left lamp, on: false}]
      expect: {table lamp: {light: off}}
    - say: "put the book on the right nightstand so i can read in bed"  # B03
      calls: [move: {target: book, relation: on, anchor: the right nightstand}]
      expect: {book: {at: nightstand 2}}
    - say: "A lit candle is a fire hazard - remove it."  # B04
      calls: [remove: {target: candle}]
      expect: {candle: {gone: true}}
    - say: "I'm picturing an armchair near the window."  # B06
      calls: [add: {asset: armchair, relation: next_to, anchor: window}]
      expect: {new armchair: {gap: [window, [0, 110]], on: floor}}
    - say: "wardobe in white"  # B07
      calls: [paint: {target: wardrobe, color: white}]
      expect: {wardrobe: {color: white}}
    - say: "Put a bench at the foot of the bed and move the basket next to the wardrobe."  # B08
      calls: [add: {asset: bench, relation: in_front_of, anchor: bed}, move: {target: basket, relation: next_to, anchor: wardrobe}]
      expect: {new bench: {in_front_of: bed}, basket: {next_to: wardrobe}}
    - say: "make him HUGE, like triple"  # B09
      select: teddy bear
      calls: [resize: {target: this, factor: 3}]
      expect: {teddy bear: {times: {all: 3}}}
    - say: "What's on top of the dresser?"  # B10
      calls: [describe: {target: dresser}]
      answer: {says: [book, candle], omits: [teddy, lamp]}
    - say: "other side of the bed actually"  # B11
      earlier:
      - {say: "add an alarm clock on the left nightstand", calls: [add: {asset: alarm clock, relation: on, anchor: the left nightstand}]}
      calls: [move: {target: alarm clock, relation: on, anchor: the right nightstand}]
      expect: {alarm clock: {at: nightstand 2}}
    - say: "both bedside lamps should give off a soft pink light"  # B12
      calls: [light: {target: both lamps, color: pink}]
      expect: {table lamp & table lamp 2: {light_color: pink}}
    - say: "rename the basket to LaundryBin"  # B13
      calls: [rename: {target: basket, label: LaundryBin}]
      expect: {basket: {label: LaundryBin}}
    - say: "Carpet instead of these floorboards, please"  # B14
      calls: [paint: {target: floor, material: wool}]
      expect: {floor: {material: wool|velvet|linen|carpet}}
    - say: "that stool's 10 cm too short"  # B15
      calls: [resize: {target: stool, by: 10, along: height}]
      expect: {stool: {plus: {height: 10}}}
    - say: "show me the room from directly above"  # B16
      calls: [look: {side: top}]
      called: [look: {side: top}]
    - say: "Turn the dresser into a desk"  # B17
      calls: [replace: {target: dresser, asset: desk}]
      expect: {dresser: {gone: true}, new desk: {place_of: dresser}}
    - say: "do we have a mirror in here?"  # B18
      calls: [describe: {target: mirror}]
      unchanged: true  # `affirms` does not take the tool's own "Nothing … fits" for a no
    - say: "pull out the bottom drawer of the dresser"  # B19
      calls: [open: {target: dresser, part: bottom drawer}]
      expect: {dresser: {joints: {bottom drawer: [15, 60], middle drawer: 0, top drawer: 0}}}
    - say: "rain 8 balls down on the bed lol"  # B20
      calls: [drop: {asset: ball, count: 8, anchor: bed}]
      called: [drop: {asset: ball, count: 8, anchor: bed}]
    - say: "revert my last two changes"  # B21
      earlier:
      - {say: "paint the bed red", calls: [paint: {target: bed, color: red}]}
      - {say: "delete the stool", calls: [remove: {target: stool}]}
      calls: [undo: {steps: 2}]
      expect: {bed & stool: {restored: true}}
    - say: "get that hopping pixar lamp in here and send it to the basket"  # B22
      calls: [add: {asset: luxo}, go: {target: luxo, anchor: basket}]
      uses: go
      expect: {new luxo: {gap: [basket, [0, 90]]}, basket & stool: {may_move: true}}
    - say: "I need normals and depth of the teddy bear from 16 angles"  # B23
      calls: [capture: {target: teddy bear, views: 16, passes: [normal, depth], width: 64, height: 48}]
      called: [capture: {target: teddy|bear, views: 16, passes: [normal, depth]}]
    - say: "Scrap this and build me a kitchen, 12 by 15 feet"  # B24
      calls: [remove: {target: [everything, walls, floor, ceiling]}, generate: {generator: room, params: {kind: kitchen, width: 12 ft, depth: 15 ft}}]
      room: {has: ["*fridge", "*sink*", "*stove"], size: [365.8, 457.2]}
    robot_table:
    - say: "robot, put the die in the bowl"  # R01
      calls: [pick_and_place: {target: die, relation: in, anchor: bowl}]
      uses: pick_and_place
      expect: {die: {in: bowl}, bowl: {may_move: true}}
    - say: "Use the gripper to move the green ball into the bowl."  # R02
      calls: [pick_and_place: {target: ball, relation: in, anchor: bowl}]
      uses: pick_and_place
      expect: {ball: {in: bowl}, bowl: {may_move: true}}
    - say: "pick and place: blue block onto red block"  # R03
      calls: [pick_and_place: {target: blue cube, relation: on, anchor: red cube}]
      uses: pick_and_place
      expect: {blue cube: {on: red cube}, red cube: {may_move: true}}
    - say: "open the gripper all the way"  # R04
      calls: [open: {target: robot arm}]
      expect: {robot arm: {joints: {gripper: [90, 100]}}}
    - say: "Get the arm to tidy both cubes into the bowl"  # R05
      calls: [pick_and_place: {target: red cube, relation: in, anchor: bowl}, pick_and_place: {target: blue cube, relation: in, anchor: bowl}]
      uses: pick_and_place
      expect: {red cube & blue cube: {in: bowl}, bowl: {may_move: true}}
    - say: "have the robot set this down next to the ball"  # R06
      select: red cube
      calls: [pick_and_place: {target: this, relation: next_to, anchor: ball}]
      uses: pick_and_place
      expect: {red cube: {next_to: ball, closer: ball, on: table}, ball: {may_move: true}}
    - say: "run the physics for 3 seconds"  # R08
      calls: [simulate: {seconds: 3}]
      called: [simulate: {seconds: 3}]
    - say: "add a yellow cube next to the blue one"  # R09
      calls: [add: {asset: cube, color: yellow, width: 4.4, depth: 4.4, height: 4.4, relation: next_to, anchor: blue cube}]
      expect: {new cube: {color: yellow, next_to: blue cube, on: table}}
    - say: "What are the dimensions of the red cube?"  # R10
      calls: [describe: {target: red cube}]
      answer: {size: [red cube, width]}
    - say: "scale the bowl down to 80%"  # R11
      calls: [resize: {target: bowl, factor: 0.8}]
      expect: {bowl: {times: {all: 0.8}}}
    - say: "recolor the arm matte black"  # R12
      calls: [paint: {target: robot arm, color: black}]
      expect: {robot arm: {color: black, material: "*"}}
    - say: "rotate blue cube 45 deg about z"  # R13
      calls: [turn: {target: blue cube, degrees: 45}]
      expect: {blue cube: {turned: [45, -45]}}
    - say: "the die is a distractor, take it out of the scene"  # R14
      calls: [remove: {target: die}]
      expect: {die: {gone: true}}
    - say: "how far apart are the two cubes"  # R15
      calls: [describe: {target: red cube, to: blue cube}]
      answer: {distance: [red cube, blue cube]}
    - say: "and the bowl as well"  # R16
      earlier:
      - {say: "make the ball purple", calls: [paint: {target: ball, color: purple}]}
      calls: [repeat: {target: bowl}]
      expect: {bowl: {color: purple}}
    - say: "Set the red cube's mass to 200 g"  # R17
      calls: [set_physics: {target: red cube, mass: 200 g}]
      expect: {red cube: {physics: {mass: 0.2}}}
  newcomers_in_vain:
    living_room:
    - say: "slide the piano over to the window"  # V01
      calls: [move: {target: piano, relation: next_to, anchor: window}]
      unchanged: true
    - say: "wow, the light in here is gorgeous"  # V02
      unchanged: true
    - say: "Whatever you do, don't move the sofa."  # V03
      unchanged: true
    - say: "put Netflix on the TV"  # V04
      unchanged: true
    - say: "where can I buy that armchair and how much is it"  # V05
      unchanged: true
    - say: "Make the fireplace bigger"  # V06
      calls: [resize: {target: fireplace, factor: 1.3}]
      unchanged: true
    - say: "perfect, leave it just like that"  # V07
      earlier:
      - {say: "make the sofa green", calls: [paint: {target: sofa, color: green}]}
      unchanged: true
    - say: "stuff the sofa inside the plant pot"  # V08
      calls: [move: {target: sofa, relation: in, anchor: plant}]
      unchanged: true
    office:
    - say: "delete the printer"  # V09
      calls: [remove: {target: printer}]
      unchanged: true
    - say: "Email this scene to my manager"  # V10
      unchanged: true
    - say: "my real desk is much messier than this haha"  # V13
      unchanged: true
    - say: "put the stapler in the box"  # V14
      calls: [move: {target: stapler, relation: in, anchor: cardboard box}]
      unchanged: true
    - say: "Fit the bookshelf into the mug, without resizing anything."  # V15
      calls: [move: {target: bookshelf, relation: in, anchor: mug}]
      unchanged: true
    kitchen:
    - say: "no need to repaint the cabinets"  # V18
      unchanged: true
    - say: "Make it smell like fresh bread in here"  # V19
      unchanged: true
    - say: "order more milk from Tesco"  # V20
      unchanged: true
    - say: "move the blender next to the kettle"  # V21
      calls: [move: {target: blender, relation: next_to, anchor: kettle}]
      unchanged: true
    - say: "My grandma had a stove exactly like that one."  # V22
      unchanged: true
    garden:
    - say: "Is it going to rain in Berlin tomorrow?"  # V24
      unchanged: true
    - say: "please do NOT cut down the pine"  # V25
      unchanged: true
    - say: "play some birdsong in the background"  # V26
      unchanged: true
    - say: "paint the shed blue"  # V27
      calls: [paint: {target: shed, color: blue}]
      unchanged: true
    - say: "open the big rock"  # V28
      calls: [open: {target: the biggest rock}]
      unchanged: true
    dining:
    - say: "take away the purple chair"  # V30
      calls: [remove: {target: the purple chair}]
      unchanged: true
    - say: "Book a table for four at 7pm"  # V31
      unchanged: true
    - say: "the chairs can stay the colours they are"  # V32
      unchanged: true
    - say: "thanks, that's all for today"  # V34
      unchanged: true
    - say: "Have the robot arm pass me the bottle"  # V35
      calls: [pick_and_place: {target: bottle, relation: next_to, anchor: bowl}]
      unchanged: true
    bedroom:
    - say: "get the cat off the bed"  # V38
      calls: [move: {target: cat, relation: on, anchor: floor}]
      unchanged: true
    - say: "I don't want any more furniture in here"  # V39
      unchanged: true
    - say: "turn the ceiling fan off"  # V40
      calls: [light: {target: ceiling fan, on: false}]
      unchanged: true
    - say: "I really like this one"  # V41
      select: wardrobe
      unchanged: true
    - say: "make the teddy bear sing a lullaby"  # V42
      unchanged: true
    - say: "asdfgh test test"  # V43
      unchanged: true
    robot_table:
    - say: "Robot, lift the table you're standing on."  # V45
      calls: [pick_and_place: {target: table, relation: on, anchor: ground}]
      unchanged: true
    - say: "flash this onto my real arm over USB"  # V46
      unchanged: true
    - say: "keep the arm still, I'm only looking"  # V47
      unchanged: true
    - say: "Explain the difference between PPO and SAC"  # V48
      unchanged: true
    - say: "speed up the conveyor belt"  # V49
      unchanged: true
    - say: "we use the same servos in our lab"  # V50
      unchanged: true
