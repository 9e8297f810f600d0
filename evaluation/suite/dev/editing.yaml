format: 1
part: dev
cases:
  turn:
    studio:
    - say: Rotate the sofa 45 degrees clockwise.
      calls: [turn: {target: sofa, degrees: 45}]
      expect: {sofa: {turned: 45}}
    - say: have the speaker face the sofa
      calls: [turn: {target: speaker, facing: sofa}]
      expect: {speaker: {facing: sofa}}
    - say: give the table a quarter turn
      calls: [turn: {target: table, degrees: 90}]
      expect: {table: {turned: [90, -90]}}
    office:
    - say: spin the armchair around
      calls: [turn: {target: armchair, degrees: 180}]
      expect: {armchair: {turned: 180}}
    - say: I want the armchair looking at me
      calls: [turn: {target: armchair, facing: viewer}]
      expect: {armchair: {facing: viewer}}
    garden:
    - say: turn the bench 30° to the left
      calls: [turn: {target: bench, degrees: -30}]
      expect: {bench: {turned: -30}}
  resize:
    living_room:
    - say: Make the ottoman half the size.
      calls: [resize: {target: ottoman, factor: 0.5}]
      expect: {ottoman: {times: {all: 0.5}}}
    - say: the floor lamp should be 1.8 m tall
      calls: [resize: {target: floor lamp, height: 1.8 m}]
      expect: {floor lamp: {size: {height: 180}}}
    - say: that tv is too small
      calls: [resize: {target: tv, factor: 1.25}]
      expect: {tv: {times: {width: [1.05, 2.05]}}}
    tabletop:
    - say: shrink the bowl a little
      calls: [resize: {target: bowl, factor: 0.85}]
      expect: {bowl: {times: {all: [0.6, 0.97]}}}
    bedroom:
    - say: make the stool 10 cm taller
      calls: [resize: {target: stool, by: 10, along: height}]
      expect: {stool: {plus: {height: 10}}}
    garden:
    - say: scale the bush up by 50%
      calls: [resize: {target: bush, factor: 1.5}]
      expect: {bush: {times: {all: 1.5}}}
    - say: can the bench be 7 feet wide?
      calls: [resize: {target: bench, width: 7 ft}]
      expect: {bench: {size: {width: 213.4}}}
  paint:
    living_room:
    - say: Paint the back wall light blue.
      calls: [paint: {target: back wall, color: light blue}]
      expect: {back wall: {color: blue, shade: light}}
    - say: i think the sofa would be nicer in leather
      calls: [paint: {target: sofa, material: leather}]
      expect: {sofa: {material: leather}}
    - say: black rug
      calls: [paint: {target: rug, color: black}]
      expect: {rug: {color: black}}
    office:
    - say: change the desk to walnut
      calls: [paint: {target: desk, material: walnut}]
      expect: {desk: {material: walnut}}
    - say: make the chair the same colour as the mug
      calls: [paint: {target: chair, like: mug}]
      expect: {chair: {color: red, material: "*"}}
    tabletop:
    - say: turn the apple into gold
      calls: [paint: {target: apple, material: gold}]
      expect: {apple: {material: gold}}
    bedroom:
    - say: "set the wardrobe's color to #7a1fa2"
      calls: [paint: {target: wardrobe, color: "#7a1fa2"}]
      expect: {wardrobe: {color: purple}}
  remove:
    living_room:
    - say: Delete the floor lamp.
      calls: [remove: {target: floor lamp}]
      expect: {floor lamp: {gone: true}}
    - say: i dont want the clock anymore
      calls: [remove: {target: clock}]
      expect: {clock: {gone: true}}
    - say: take the side table away
      calls: [remove: {target: side table}]
      expect: {side table: {gone: true}}
    office:
    - say: lose the cactus
      calls: [remove: {target: cactus}]
      expect: {cactus: {gone: true}}
    dining:
    - say: clear everything off the cabinet
      calls: [remove: {target: everything on the cabinet}]
      expect: {vase & teapot: {gone: true}}
    garden:
    - say: chop down the pine
      calls: [remove: {target: pine}]
      expect: {pine tree: {gone: true}}
  light:
    living_room:
    - say: Turn off the table lamp.
      calls: [light: {target: table lamp, on: false}]
      expect: {table lamp: {light: off}}
    - say: dim the lamps a bit
      calls: [light: {target: lamps, factor: 0.7}]
      expect: {table lamp & floor lamp: {light: dimmer}}
    office:
    - say: desk lamp brighter
      calls: [light: {target: desk lamp, factor: 2}]
      expect: {desk lamp: {light: brighter}}
    - say: set the floor lamp to 5000K
      calls: [light: {target: floor lamp, temperature: 5000}]
      expect: {floor lamp: {kelvin: 5000}}
    garden:
    - say: make it night
      calls: [light: {time: night}]
      expect: {sun & sky: {time: night}}
    - say: what would this look like at sunset? show me
      calls: [light: {time: sunset}]
      expect: {sun & sky: {time: low sun}}
    studio:
    - say: Put a spotlight over the vase.
      calls: [add: {asset: spotlight, relation: above, anchor: vase}]
      expect: {new SpotLight: {above: vase, facing: vase}}
    dining:
    - say: I want the pendant lamp to glow red
      calls: [light: {target: pendant lamp, color: red}]
      expect: {pendant lamp: {light_color: red}}
  references:
    living_room:
    - say: make the couch red
      calls: [paint: {target: couch, color: red}]
      expect: {sofa: {color: red}}
    - say: remove the otoman
      calls: [remove: {target: otoman}]
      expect: {ottoman: {gone: true}}
    - say: get rid of the telly
      calls: [remove: {target: telly}]
      expect: {tv: {gone: true}}
    - say: both pillows should be pink
      calls: [paint: {target: both pillows, color: pink}]
      expect: {yellow cushion & white cushion: {color: pink}}
    bedroom:
    - say: Make the lamp nearest the window a bit taller.
      calls: [resize: {target: the lamp nearest the window, factor: 1.2, along: height}]
      expect: {table lamp 2: {times: {height: [1.03, 1.5]}}}
    - say: paint the left bedside table white
      calls: [paint: {target: the left bedside table, color: white}]
      expect: {nightstand: {color: white}}
    dining:
    - say: remove the green chair
      calls: [remove: {target: the green chair}]
      expect: {chair 3: {gone: true}}
    - say: make every chair except the red one black
      calls: [paint: {target: every chair except the red one, color: black}]
      expect: {chair 2 & chair 3 & chair 4: {color: black}}
    garden:
    - say: delete the biggest rock
      calls: [remove: {target: the biggest rock}]
      expect: {rock 2: {gone: true}}
    - say: put the smallest stone on the bench
      calls: [move: {target: the smallest stone, relation: on, anchor: bench}]
      expect: {rock: {on: bench}}
    blocks:
    - say: paint the second cube from the left purple
      calls: [paint: {target: the second cube from the left, color: purple}]
      expect: {cube 2: {color: purple}}
    - say: drop the black sphere into the basket
      calls: [move: {target: the black sphere, relation: in, anchor: basket}]
      expect: {ball 2: {in: basket}}
    office:
    - say: switch off the lamp that's on the desk
      calls: [light: {target: the lamp that's on the desk, on: false}]
      expect: {desk lamp: {light: off}}
    - say: mvoe the laptpo to the armchair
      calls: [move: {target: laptpo, relation: on, anchor: armchair}]
      expect: {laptop: {on: armchair}}
  context:
    living_room:
    - say: make it blue
      earlier: [{say: put a vase on the coffee table, calls: [add: {asset: vase, relation: on, anchor: coffee table}]}]
      calls: [paint: {target: it, color: blue}]
      expect: {vase: {color: blue}}
    - say: delete this
      select: armchair
      calls: [remove: {target: this}]
      expect: {armchair: {gone: true}}
    - say: Put this over there
      select: ottoman
      click: [160, 60, 0]
      calls: [move: {target: this, anchor: there}]
      expect: {ottoman: {there: true}}
    - say: oops, undo that
      earlier: [{say: remove the plant, calls: [remove: {target: plant}]}]
      calls: [undo: {}]
      expect: {plant: {restored: true}}
    studio:
    - say: add a mug here
      click: [15, -40, 75]
      calls: [add: {asset: mug, anchor: there}]
      expect: {new mug: {there: true, on: table}}
    - say: No, the other one.
      earlier: [{say: paint the left chair red, calls: [paint: {target: the left chair, color: red}]}]
      calls: [repeat: {target: the other one, instead: true}]
      expect: {chair: {restored: true}, chair 2: {color: red}}
    - say: a bit more
      earlier: [{say: move the speaker left, calls: [move: {target: speaker, direction: left}]}]
      calls: [move: {target: it, direction: left}]
      expect: {speaker: {moved: left}}
    dining:
    - say: Do the same to the rest.
      earlier: [{say: make the red chair yellow, calls: [paint: {target: the red chair, color: yellow}]}]
      calls: [repeat: {target: the rest}]
      expect: {chair 2 & chair 3 & chair 4: {color: yellow}}
    - say: the blue one
      earlier: [{say: remove the chair, calls: [remove: {target: the chair}]}]
      calls: [remove: {target: the blue chair}]
      expect: {chair 2: {gone: true}}
    blocks:
    - say: make these black
      select: [cube, cube 4]
      calls: [paint: {target: these, color: black}]
      expect: {cube & cube 4: {color: black}}
    bedroom:
    - say: the one on the right
      earlier: [{say: turn off the lamp, calls: [light: {target: the lamp, on: false}]}]
      calls: [light: {target: the lamp on the right, on: false}]
      expect: {table lamp 2: {light: off}}
  structure:
    office:
    - say: Duplicate the mug.
      calls: [duplicate: {target: mug}]
      expect: {new mug: {color_of: mug}}
    - say: replace the chair with a stool
      calls: [replace: {target: chair, asset: stool}]
      expect: {chair: {gone: true}, new stool: {place_of: chair}}
    - say: hide the monitor for now
      calls: [hide: {target: monitor}]
      expect: {monitor: {hidden: true}}
    - say: lock the desk so nobody moves it
      calls: [lock: {target: desk}]
      expect: {desk: {locked: true}}
    dining:
    - say: swap the vase and the teapot
      calls: [swap: {target: [vase, teapot]}]
      expect: {vase: {place_of: teapot}, teapot: {place_of: vase}}
    - say: Swap the table's and the floor's materials.
      calls: [swap: {target: [dining table, floor], what: material}]
      expect: {dining table: {material_of: floor}, floor: {material_of: dining table}}
    - say: group the chairs as Seating
      calls: [group: {target: chairs, label: Seating}]
      expect: {chair & chair 2 & chair 3 & chair 4: {group: Seating}}
    bedroom:
    - say: rename the teddy bear to Bruno
      calls: [rename: {target: teddy bear, label: Bruno}]
      expect: {teddy bear: {label: Bruno}}
    - say: show the wardrobe again
      setup: [hide: {target: wardrobe}]
      calls: [hide: {target: wardrobe, hidden: false}]
      expect: {wardrobe: {hidden: false}}
  languages:
    living_room:
    - say: 소파를 빨간색으로 바꿔 줘
      calls: [paint: {target: sofa, color: red}]
      expect: {sofa: {color: red}}
    - say: 커피 테이블 위에 꽃병을 놓아 주세요
      calls: [add: {asset: vase, relation: on, anchor: coffee table}]
      expect: {new vase: {on: coffee table}}
    tabletop:
    - say: Pon la manzana en el cuenco.
      calls: [move: {target: apple, relation: in, anchor: bowl}]
      expect: {apple: {in: bowl}}
    office:
    - say: Entferne den Kaktus.
      calls: [remove: {target: cactus}]
      expect: {cactus: {gone: true}}
    - say: デスクランプを消して
      calls: [light: {target: desk lamp, on: false}]
      expect: {desk lamp: {light: off}}
