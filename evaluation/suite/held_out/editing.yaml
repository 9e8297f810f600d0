# Nothing may be tuned on these cases. If you work on prompts, synonyms, rules or training data, do not read on.
format: 1
part: held_out
cases:
  turn:
    garden:
    - say: Turn the bench towards the bush.
      calls: [turn: {target: bench, facing: bush}]
      expect: {bench: {facing: bush}}
    - say: rotate crate 60 deg
      calls: [turn: {target: crate, degrees: 60}]
      expect: {crate: {turned: [60, -60]}}
    tabletop:
    - say: twist the book 20 degrees counterclockwise
      calls: [turn: {target: book, degrees: -20}]
      expect: {book: {turned: -20}}
    office:
    - say: the armchair should be facing the cabinet
      calls: [turn: {target: armchair, facing: cabinet}]
      expect: {armchair: {facing: cabinet}}
    bedroom:
    - say: turn the teddy bear so it faces the opposite way
      calls: [turn: {target: teddy bear, degrees: 180}]
      expect: {teddy bear: {turned: 180}}
    studio:
    - say: could you turn the speaker 90 degrees to the right
      calls: [turn: {target: speaker, degrees: 90}]
      expect: {speaker: {turned: 90}}
  resize:
    tabletop:
    - say: Double the size of the apple.
      calls: [resize: {target: apple, factor: 2}]
      expect: {apple: {times: {all: 2}}}
    studio:
    - say: make the sofa 2.6 metres wide
      calls: [resize: {target: sofa, width: 2.6 m}]
      expect: {sofa: {size: {width: 260}}}
    - say: the vase needs to be slightly taller
      calls: [resize: {target: vase, factor: 1.15, along: height}]
      expect: {vase: {times: {height: [1.03, 1.5]}}}
    dining:
    - say: the plant is way too big
      calls: [resize: {target: plant, factor: 0.6}]
      expect: {plant: {times: {height: [0.25, 0.95]}}}
    office:
    - say: make the bookshelf 20cm shorter
      calls: [resize: {target: bookshelf, by: -20, along: height}]
      expect: {bookshelf: {plus: {height: -20}}}
    garden:
    - say: enlarge the ball 3x
      calls: [resize: {target: ball, factor: 3}]
      expect: {ball: {times: {all: 3}}}
    bedroom:
    - say: set the stool's height to 24 inches
      calls: [resize: {target: stool, height: 24 in}]
      expect: {stool: {size: {height: 61}}}
  paint:
    living_room:
    - say: Make the curtain dark green.
      calls: [paint: {target: curtain, color: dark green}]
      expect: {curtain: {color: green, shade: dark}}
    - say: can I see the coffee table in marble?
      calls: [paint: {target: coffee table, material: marble}]
      expect: {coffee table: {material: marble}}
    office:
    - say: colour the armchair grey
      calls: [paint: {target: armchair, color: grey}]
      expect: {armchair: {color: grey}}
    - say: let's have a concrete floor
      calls: [paint: {target: floor, material: concrete}]
      expect: {floor: {material: concrete}}
    dining:
    - say: teapot -> red
      calls: [paint: {target: teapot, color: red}]
      expect: {teapot: {color: red}}
    studio:
    - say: reupholster the sofa in purple velvet
      calls: [paint: {target: sofa, color: purple, material: velvet}]
      expect: {sofa: {color: purple, material: velvet}}
    tabletop:
    - say: paint the bowl to match the blue cube
      calls: [paint: {target: bowl, like: blue cube}]
      expect: {bowl: {color: blue, material: "*"}}
  remove:
    bedroom:
    - say: Remove the basket.
      calls: [remove: {target: basket}]
      expect: {basket: {gone: true}}
    - say: take the picture down, I never liked it
      calls: [remove: {target: picture}]
      expect: {picture: {gone: true}}
    office:
    - say: we can do without the monitor
      calls: [remove: {target: monitor}]
      expect: {monitor: {gone: true}}
    living_room:
    - say: get the rug out of here
      calls: [remove: {target: rug}]
      expect: {rug: {gone: true}}
    tabletop:
    - say: erase the mug
      calls: [remove: {target: mug}]
      expect: {mug: {gone: true}}
    studio:
    - say: please delete the speaker
      calls: [remove: {target: speaker}]
      expect: {speaker: {gone: true}}
  light:
    studio:
    - say: Switch the floor lamp on.
      setup: [light: {target: floor lamp, on: false}]
      calls: [light: {target: floor lamp, on: true}]
      expect: {floor lamp: {light: on}}
    - say: change the time to noon
      calls: [light: {time: noon}]
      expect: {sun & sky: {time: high sun}}
    office:
    - say: lamps off
      calls: [light: {target: lamps, on: false}]
      expect: {desk lamp & floor lamp: {light: off}}
    - say: make the desk lamp's light cooler
      calls: [light: {target: desk lamp, temperature: cooler}]
      expect: {desk lamp: {light: cooler}}
    dining:
    - say: the pendant lamp is too bright
      calls: [light: {target: pendant lamp, factor: 0.5}]
      expect: {pendant lamp: {light: dimmer}}
    living_room:
    - say: set the floor lamp to 1500 lumens
      calls: [light: {target: floor lamp, intensity: 1500}]
      expect: {floor lamp: {lumens: 1500}}
    - say: hang a pendant lamp above the coffee table
      calls: [add: {asset: pendant lamp, relation: above, anchor: coffee table}]
      expect: {new pendant_lamp: {above: coffee table, on: ceiling}}
    garden:
    - say: I want to see the garden at midnight
      calls: [light: {time: midnight}]
      expect: {sun & sky: {time: night}}
  references:
    living_room:
    - say: paint the carpet brown
      calls: [paint: {target: carpet, color: brown}]
      expect: {rug: {color: brown}}
    - say: delete the footstool
      calls: [remove: {target: footstool}]
      expect: {ottoman: {gone: true}}
    - say: make the bookshlef white
      calls: [paint: {target: bookshlef, color: white}]
      expect: {bookshelf: {color: white}}
    - say: turn off the taller lamp
      calls: [light: {target: the taller lamp, on: false}]
      expect: {floor lamp: {light: off}}
    bedroom:
    - say: remove the lamp closest to the wardrobe
      calls: [remove: {target: the lamp closest to the wardrobe}]
      expect: {table lamp: {gone: true}}
    - say: make the closet black
      calls: [paint: {target: closet, color: black}]
      expect: {wardrobe: {color: black}}
    dining:
    - say: put the bottle on the white chair
      calls: [move: {target: bottle, relation: on, anchor: the white chair}]
      expect: {bottle: {on: chair 4}}
    - say: paint all the chairs orange
      calls: [paint: {target: all the chairs, color: orange}]
      expect: {chair & chair 2 & chair 3 & chair 4: {color: orange}}
    garden:
    - say: get rid of the rock furthest from the bush
      calls: [remove: {target: the rock furthest from the bush}]
      expect: {rock: {gone: true}}
    - say: make the middle rock gold
      calls: [paint: {target: the middle rock, material: gold}]
      expect: {rock 2: {material: gold}}
    blocks:
    - say: delete all cubes but the green one
      calls: [remove: {target: all cubes but the green one}]
      expect: {cube & cube 3 & cube 4: {gone: true}}
    - say: put the rightmost cube on the largest cube
      calls: [move: {target: the rightmost cube, relation: on, anchor: the largest cube}]
      expect: {cube 4: {on: cube 2}}
    - say: make the small ball red
      calls: [paint: {target: the small ball, color: red}]
      expect: {ball: {color: red}}
    office:
    - say: put the cup on the cabnet
      calls: [move: {target: the cup, relation: on, anchor: cabnet}]
      expect: {mug: {on: cabinet}}
  context:
    office:
    - say: now put it on the cabinet
      earlier: [{say: make the phone white, calls: [paint: {target: phone, color: white}]}]
      calls: [move: {target: it, relation: on, anchor: cabinet}]
      expect: {phone: {on: cabinet}}
    - say: make this one green
      select: chair
      calls: [paint: {target: this one, color: green}]
      expect: {chair: {color: green}}
    - say: move the bin to this spot
      click: [-40, -150, 0]
      calls: [move: {target: bin, anchor: there}]
      expect: {bin: {there: true}}
    garden:
    - say: put a bush right there
      click: [420, 330, 0]
      calls: [add: {asset: bush, anchor: there}]
      expect: {new bush: {there: true}}
    - say: the largest
      earlier: [{say: paint the rock white, calls: [paint: {target: the rock, color: white}]}]
      calls: [paint: {target: the largest rock, color: white}]
      expect: {rock 2: {color: white}}
    - say: make them yellow
      earlier: [{say: add two stools by the bench, calls: [add: {asset: stool, count: 2, relation: next_to, anchor: bench}]}]
      calls: [paint: {target: them, color: yellow}]
      expect: {stool & stool 2: {color: yellow}}
    bedroom:
    - say: sorry, I meant the other one
      earlier: [{say: switch off the left lamp, calls: [light: {target: the left lamp, on: false}]}]
      calls: [repeat: {target: the other one, instead: true}]
      expect: {table lamp: {restored: true}, table lamp 2: {light: off}}
    - say: actually, go back to how it was
      earlier: [{say: paint the dresser pink, calls: [paint: {target: dresser, color: pink}]}]
      calls: [undo: {}]
      expect: {dresser: {restored: true}}
    tabletop:
    - say: same for the bowl
      earlier: [{say: make the mug green, calls: [paint: {target: mug, color: green}]}]
      calls: [repeat: {target: bowl}]
      expect: {bowl: {color: green}}
    - say: red
      earlier: [{say: delete the cube, calls: [remove: {target: the cube}]}]
      calls: [remove: {target: red cube}]
      expect: {red cube: {gone: true}}
    dining:
    - say: remove the selected items
      select: [bottle, vase]
      calls: [remove: {target: the selected items}]
      expect: {bottle & vase: {gone: true}}
  structure:
    dining:
    - say: Make two copies of the wine glass.
      calls: [duplicate: {target: wine glass, count: 2}]
      expect: {new 2 wine_glass: {color_of: wine glass}}
    - say: exchange the colours of the red chair and the blue chair
      calls: [swap: {target: [the red chair, the blue chair], what: color}]
      expect: {chair: {color: blue}, chair 2: {color: red}}
    studio:
    - say: swap out the vase for a cactus
      calls: [replace: {target: vase, asset: cactus}]
      expect: {vase: {gone: true}, new cactus: {on: side table}}
    - say: let the speaker and the floor lamp trade places
      calls: [swap: {target: [speaker, floor lamp]}]
      expect: {speaker: {place_of: floor lamp}, floor lamp: {place_of: speaker}}
    garden:
    - say: make the bush invisible
      calls: [hide: {target: bush}]
      expect: {bush: {hidden: true}}
    - say: group the three rocks together and call them Boulders
      calls: [group: {target: rocks, label: Boulders}]
      expect: {rock & rock 2 & rock 3: {group: Boulders}}
    living_room:
    - say: lock the sofa in place
      calls: [lock: {target: sofa}]
      expect: {sofa: {locked: true}}
    - say: name the plant "Fern Gully"
      calls: [rename: {target: plant, label: Fern Gully}]
      expect: {plant: {label: Fern Gully}}
    office:
    - say: unlock the cabinet
      setup: [lock: {target: cabinet}]
      calls: [lock: {target: cabinet, locked: false}]
      expect: {cabinet: {locked: false}}
  languages:
    tabletop:
    - say: 사과를 그릇 안에 넣어줘
      calls: [move: {target: apple, relation: in, anchor: bowl}]
      expect: {apple: {in: bowl}}
    bedroom:
    - say: 곰 인형을 치워 주세요
      calls: [remove: {target: teddy bear}]
      expect: {teddy bear: {gone: true}}
    garden:
    - say: Peins le banc en rouge.
      calls: [paint: {target: bench, color: red}]
      expect: {bench: {color: red}}
    office:
    - say: 把仙人掌放到书桌上
      calls: [move: {target: cactus, relation: on, anchor: desk}]
      expect: {cactus: {on: desk}}
    living_room:
    - say: coloque uma vela na mesa de centro
      calls: [add: {asset: candle, relation: on, anchor: coffee table}]
      expect: {new candle: {on: coffee table}}
