# Nothing may be tuned on these cases. If you work on prompts, synonyms, rules or training data, do not read on.
format: 1
part: held_out
cases:
  add:
    living_room:
    - say: Set a teapot down on the coffee table.
      calls: [add: {asset: teapot, relation: on, anchor: coffee table}]
      expect: {new teapot: {on: coffee table}}
    - say: how about a laptop on the sofa
      calls: [add: {asset: laptop, relation: on, anchor: sofa}]
      expect: {new laptop: {on: sofa}}
    - say: add a stool beside the coffee table
      calls: [add: {asset: stool, relation: next_to, anchor: coffee table}]
      expect: {new stool: {next_to: coffee table}}
    bedroom:
    - say: Could you put an orange vase on the dresser, please?
      calls: [add: {asset: vase, color: orange, relation: on, anchor: dresser}]
      expect: {new vase: {on: dresser, color: orange}}
    - say: this room needs an armchair near the window
      calls: [add: {asset: armchair, relation: next_to, anchor: window}]
      expect: {new armchair: {next_to: window}}
    - say: put a bench in front of the bed
      calls: [add: {asset: bench, relation: in_front_of, anchor: bed}]
      expect: {new bench: {in_front_of: bed}}
    dining:
    - say: mount a wall shelf on the front wall
      calls: [add: {asset: wall shelf, relation: on, anchor: front wall}]
      expect: {new wall_shelf: {on: front wall}}
    - say: a candle between the vase and the teapot
      calls: [add: {asset: candle, relation: between, anchor: [vase, teapot]}]
      expect: {new candle: {between: [vase, teapot], on: cabinet}}
    tabletop:
    - say: add 2 bananas on the table
      calls: [add: {asset: banana, count: 2, relation: on, anchor: table}]
      expect: {new 2 banana: {on: table}}
    garden:
    - say: I'd like a stool one metre to the left of the bench.
      calls: [add: {asset: stool, relation: left_of, anchor: bench, gap: 1 m}]
      expect: {new stool: {left_of: bench, gap: [bench, 100]}}
    studio:
    - say: stick a basket underneath the table
      setup: [remove: {target: side table}]
      calls: [add: {asset: basket, relation: under, anchor: table}]
      expect: {new basket: {under: table}}
    office:
    - say: add a dresser against the front wall
      calls: [add: {asset: dresser, relation: against, anchor: front wall}]
      expect: {new dresser: {against: front wall}}
    empty:
    - say: create a copper ball 40cm wide
      calls: [add: {asset: ball, material: copper, width: 40}]
      expect: {new ball: {material: copper, size: {width: 40}}}
    - say: one yellow sofa please
      calls: [add: {asset: sofa, color: yellow}]
      expect: {new *sofa: {color: yellow}}
  move:
    living_room:
    - say: Put the table lamp on the coffee table.
      calls: [move: {target: table lamp, relation: on, anchor: coffee table}]
      expect: {table lamp: {on: coffee table}}
    - say: shift the yellow cushion over to the armchair
      calls: [move: {target: yellow cushion, relation: on, anchor: armchair}]
      expect: {yellow cushion: {on: armchair}}
    - say: lower the clock 15 cm
      calls: [move: {target: clock, direction: down, distance: 15}]
      expect: {clock: {moved: down, by: 15, on: right wall}}
    office:
    - say: pull the chair back a foot
      calls: [move: {target: chair, direction: back, distance: 1 ft}]
      expect: {chair: {moved: back, by: 30.5}}
    - say: I'd prefer the floor lamp next to the armchair
      calls: [move: {target: floor lamp, relation: next_to, anchor: armchair}]
      expect: {floor lamp: {next_to: armchair}}
    - say: can you move the phone onto the cabinet
      calls: [move: {target: phone, relation: on, anchor: cabinet}]
      expect: {phone: {on: cabinet}}
    dining:
    - say: vase to the dining table
      calls: [move: {target: vase, relation: on, anchor: dining table}]
      expect: {vase: {on: dining table}}
    - say: Shove the stool up against the left wall.
      calls: [move: {target: stool, relation: against, anchor: left wall}]
      expect: {stool: {against: left wall}}
    tabletop:
    - say: place the mug on the book
      calls: [move: {target: mug, relation: on, anchor: book}]
      expect: {mug: {on: book}}
    - say: move the apple in front of the red cube
      calls: [move: {target: apple, relation: in_front_of, anchor: red cube}]
      expect: {apple: {in_front_of: red cube, on: table}}
    studio:
    - say: move the speaker further away from the sofa
      calls: [move: {target: speaker, direction: away, anchor: sofa}]
      expect: {speaker: {farther: sofa}}
    - say: the speaker belongs between the two chairs
      calls: [move: {target: speaker, relation: between, anchor: [the left chair, the right chair]}]
      expect: {speaker: {between: [chair, chair 2]}}
    garden:
    - say: move the crate 1.2m left
      calls: [move: {target: crate, direction: left, distance: 1.2 m}]
      expect: {crate: {moved: left, by: 120}}
    blocks:
    - say: push the two balls together so they nearly touch
      setup: [remove: {target: cone}]
      calls: [move: {target: balls, direction: together}]
      expect: {ball: {gap: [ball 2, [0, 5]], on: table}, ball 2: {on: table}}
  arrangements:
    garden:
    - say: Surround the round table with three chairs.
      calls: [add: {asset: chair, count: 3, relation: around, anchor: round table}]
      expect: {new 3 *chair: {around: round table, facing: round table}}
    - say: put 3 bottles in a row on the bench
      calls: [add: {asset: bottle, count: 3, relation: on, anchor: bench, arrangement: row}]
      expect: {new 3 bottle: {on: bench, arranged: row}}
    dining:
    - say: add a cushion on every chair
      calls: [add: {asset: cushion, relation: on, anchor: every chair}]
      expect: {new 4 cushion: {on: chair & chair 2 & chair 3 & chair 4}}
    bedroom:
    - say: pile four books on the stool
      calls: [add: {asset: book, count: 4, relation: on, anchor: stool, arrangement: stack}]
      expect: {new 4 book: {on: stool, arranged: stack}}
    blocks:
    - say: stack all the cubes
      calls: [move: {target: all the cubes, arrangement: stack}]
      expect: {cube & cube 2 & cube 3 & cube 4: {arranged: stack}}
    - say: align the cubes along their back edges
      calls: [align: {target: cubes, edge: back}]
      expect: {cube & cube 2 & cube 3 & cube 4: {aligned: back, on: table}}
    empty:
    - say: I need a row of four stools, 30 cm apart
      calls: [add: {asset: stool, count: 4, arrangement: row, gap: 30}]
      expect: {new 4 stool: {arranged: row, spacing: 30}}
    - say: lay out six crates in a grid
      calls: [add: {asset: crate, count: 6, arrangement: grid}]
      expect: {new 6 crate: {arranged: grid}}
    living_room:
    - say: make a ring of five candles on the coffee table
      setup: [remove: {target: books}]
      calls: [add: {asset: candle, count: 5, relation: on, anchor: coffee table, arrangement: ring}]
      expect: {new 5 candle: {on: coffee table, arranged: ring}}
  containers:
    dining:
    - say: Add an apple to the bowl.
      calls: [add: {asset: apple, relation: in, anchor: bowl}]
      expect: {new apple: {in: bowl}}
    tabletop:
    - say: pop the blue cube into the bowl
      calls: [move: {target: blue cube, relation: in, anchor: bowl}]
      expect: {blue cube: {in: bowl}}
    office:
    - say: the mug can go inside the cardboard box
      calls: [move: {target: mug, relation: in, anchor: cardboard box}]
      expect: {mug: {in: cardboard box}}
    - say: leave the phone on the third shelf of the bookshelf
      calls: [move: {target: phone, relation: on, anchor: bookshelf, surface: third shelf}]
      expect: {phone: {on: bookshelf, surface: shelf 3}}
    - say: add a bowl on the top shelf
      calls: [add: {asset: bowl, relation: on, anchor: the top shelf}]
      expect: {new bowl: {on: bookshelf, surface: shelf 5|top}}
    garden:
    - say: put three apples in the crate
      calls: [add: {asset: apple, count: 3, relation: in, anchor: crate}]
      expect: {new 3 apple: {in: crate}}
    living_room:
    - say: put the books away in the bookcase
      calls: [move: {target: books, relation: in, anchor: bookcase}]
      expect: {books: {in: bookshelf}}
    bedroom:
    - say: toss the candle in the basket
      calls: [move: {target: candle, relation: in, anchor: basket}]
      expect: {candle: {in: basket}}
  rooms:
    empty:
    - say: Create a dining room.
      calls: [generate: {generator: room, params: {kind: dining_room}}]
      room: {has: [dining_table|round_table, "*chair"]}
    - say: can you design a bedroom that's 3.5 by 4.5 meters
      calls: [generate: {generator: room, params: {kind: bedroom, width: 350, depth: 450}}]
      room: {has: ["*bed"], size: [350, 450]}
    - say: set up a living room at night
      calls: [generate: {generator: room, params: {kind: living_room, time: night}}]
      room: {has: ["*sofa"], time: night}
    - say: i need a small office to work in
      calls: [generate: {generator: room, params: {kind: office, width: 320, depth: 360}}]
      room: {has: ["*desk", "*chair"]}
  two_step:
    living_room:
    - say: Paint the armchair blue and delete the clock.
      calls: [paint: {target: armchair, color: blue}, remove: {target: clock}]
      expect: {armchair: {color: blue}, clock: {gone: true}}
    - say: put the books on the ottoman, then add a mug to the coffee table
      calls: [move: {target: books, relation: on, anchor: ottoman}, add: {asset: mug, relation: on, anchor: coffee table}]
      expect: {books: {on: ottoman}, new mug: {on: coffee table}}
    office:
    - say: add a stool next to the armchair and put the cactus on it
      calls: [add: {asset: stool, relation: next_to, anchor: armchair}, move: {target: cactus, relation: on, anchor: stool}]
      expect: {new stool: {next_to: armchair}, cactus: {on: new stool}}
    - say: turn the desk lamp off and remove the laptop
      calls: [light: {target: desk lamp, on: false}, remove: {target: laptop}]
      expect: {desk lamp: {light: off}, laptop: {gone: true}}
    dining:
    - say: move the teapot to the stool and make it black
      calls: [move: {target: teapot, relation: on, anchor: stool}, paint: {target: it, color: black}]
      expect: {teapot: {on: stool, color: black}}
    - say: take away the bottle and the wine glass
      calls: [remove: {target: [bottle, wine glass]}]
      expect: {bottle & wine glass: {gone: true}}
    garden:
    - say: First rotate the bench by 90 degrees, then paint it white.
      calls: [turn: {target: bench, degrees: 90}, paint: {target: it, color: white}]
      expect: {bench: {turned: [90, -90], color: white}}
    - say: put a glass and a bottle on the round table
      calls: [add: {asset: glass, relation: on, anchor: round table}, add: {asset: bottle, relation: on, anchor: round table}]
      expect: {new *glass: {on: round table}, new bottle: {on: round table}}
    empty:
    - say: place a bed, and a nightstand to the right of it
      calls: [add: {asset: bed}, add: {asset: nightstand, relation: right_of, anchor: bed}]
      expect: {new bed: {on: ground}, new nightstand: {right_of: new bed}}
    bedroom:
    - say: make the teddy bear bigger; the basket should be pink
      calls: [resize: {target: teddy bear, factor: 1.5}, paint: {target: basket, color: pink}]
      expect: {teddy bear: {times: {all: [1.05, 2.05]}}, basket: {color: pink}}
    blocks:
    - say: put the cone in the basket & make the table glass
      calls: [move: {target: cone, relation: in, anchor: basket}, paint: {target: table, material: glass}]
      expect: {cone: {in: basket}, table: {material: glass}}
