format: 1
part: dev
cases:
  add:
    living_room:
    - say: Put a vase on the coffee table.
      calls: [add: {asset: vase, relation: on, anchor: coffee table}]
      expect: {new vase: {on: coffee table}}
    - say: could we get a candle on the bookshelf
      calls: [add: {asset: candle, relation: on, anchor: bookshelf}]
      expect: {new candle: {on: bookshelf}}
    - say: I'd love a teddy bear sitting on the armchair
      calls: [add: {asset: teddy bear, relation: on, anchor: armchair}]
      expect: {new teddy_bear: {on: armchair}}
    - say: hang a mirror on the left wall
      calls: [add: {asset: mirror, relation: on, anchor: left wall}]
      expect: {new mirror: {on: left wall}}
    - say: basket next to the ottoman pls
      calls: [add: {asset: basket, relation: next_to, anchor: ottoman}]
      expect: {new basket: {next_to: ottoman}}
    office:
    - say: Add a green bottle to the cabinet top.
      calls: [add: {asset: bottle, color: green, relation: on, anchor: cabinet}]
      expect: {new bottle: {on: cabinet, color: green}}
    - say: the wall above the desk looks bare, stick a picture up there
      calls: [add: {asset: picture, relation: above, anchor: desk}]
      expect: {new picture: {above: desk, on: back wall}}
    - say: place a side table to the right of the armchair
      calls: [add: {asset: side table, relation: right_of, anchor: armchair}]
      expect: {new side_table: {right_of: armchair}}
    garden:
    - say: plant a bush between the two trees
      calls: [add: {asset: bush, relation: between, anchor: [tree, pine tree]}]
      expect: {new bush: {between: [tree, pine tree]}}
    - say: a blue ball under the round table
      calls: [add: {asset: ball, color: blue, relation: under, anchor: round table}]
      expect: {new ball: {under: round table, color: blue}}
    studio:
    - say: Can you add a stool 50 cm behind the sofa?
      calls: [add: {asset: stool, relation: behind, anchor: sofa, gap: 50}]
      expect: {new stool: {behind: sofa, gap: [sofa, 50]}}
    - say: we need a coffee table in front of the sofa
      calls: [add: {asset: coffee table, relation: in_front_of, anchor: sofa}]
      expect: {new coffee_table: {in_front_of: sofa}}
    empty:
    - say: give me a marble cylinder, 1 m tall
      calls: [add: {asset: cylinder, material: marble, height: 1 m}]
      expect: {new cylinder: {material: marble, size: {height: 100}}}
    - say: add a desk
      calls: [add: {asset: desk}]
      expect: {new desk: {on: ground}}
  move:
    living_room:
    - say: Move the books to the sofa.
      calls: [move: {target: books, relation: on, anchor: sofa}]
      expect: {books: {on: sofa}}
    - say: the succulent would look better on the coffee table
      calls: [move: {target: succulent, relation: on, anchor: coffee table}]
      expect: {succulent: {on: coffee table}}
    - say: nudge the ottoman 20cm to the left
      calls: [move: {target: ottoman, direction: left, distance: 20}]
      expect: {ottoman: {moved: left, by: 20}}
    - say: raise the picture by 6 inches
      calls: [move: {target: picture, direction: up, distance: 6 in}]
      expect: {picture: {moved: up, by: 15.2, on: back wall}}
    office:
    - say: push the armchair against the front wall
      calls: [move: {target: armchair, relation: against, anchor: front wall}]
      expect: {armchair: {against: front wall}}
    - say: bin goes under the desk
      calls: [move: {target: bin, relation: under, anchor: desk}]
      expect: {bin: {under: desk}}
    - say: Please take the mug off the desk and leave it on the cabinet.
      calls: [move: {target: mug, relation: on, anchor: cabinet}]
      expect: {mug: {on: cabinet}}
    bedroom:
    - say: bring the stool closer to the bed
      calls: [move: {target: stool, direction: towards, anchor: bed}]
      expect: {stool: {closer: bed}}
    - say: teddy on the floor
      calls: [move: {target: teddy bear, relation: on, anchor: floor}]
      expect: {teddy bear: {on: floor}}
    tabletop:
    - say: put the apple to the left of the book
      calls: [move: {target: apple, relation: left_of, anchor: book}]
      expect: {apple: {left_of: book, on: table}}
    - say: red cube on top of the blue one
      calls: [move: {target: red cube, relation: on, anchor: blue cube}]
      expect: {red cube: {on: blue cube}}
    studio:
    - say: Move the two chairs until they almost touch.
      calls: [move: {target: chairs, direction: together}]
      expect: {chair: {gap: [chair 2, [0.1, 8]]}, chair 2: {may_move: true}}
    - say: slide the side table half a metre to the right
      calls: [move: {target: side table, direction: right, distance: 0.5 m}]
      expect: {side table: {moved: right, by: 50}}
    garden:
    - say: roll the ball behind the bench
      calls: [move: {target: ball, relation: behind, anchor: bench}]
      expect: {ball: {behind: bench}}
  arrangements:
    studio:
    - say: Put four stools around the table.
      calls: [add: {asset: stool, count: 4, relation: around, anchor: table}]
      expect: {new 4 stool: {around: table}}
    - say: line up five candles on the table
      calls: [add: {asset: candle, count: 5, relation: on, anchor: table, arrangement: row}]
      expect: {new 5 candle: {on: table, arranged: row}}
    - say: a stack of 3 plates on the table
      calls: [add: {asset: plate, count: 3, relation: on, anchor: table, arrangement: stack}]
      expect: {new 3 plate: {on: table, arranged: stack}}
    - say: set out 9 glasses on the table in a 3x3 grid
      calls: [add: {asset: glass, count: 9, relation: on, anchor: table, arrangement: grid}]
      expect: {new 9 glass: {on: table, arranged: grid}}
    dining:
    - say: put a plate in front of each chair
      calls: [add: {asset: plate, relation: in_front_of, anchor: each chair}]
      expect: {new 4 plate: {in_front_of: chair & chair 2 & chair 3 & chair 4, on: dining table}}
    blocks:
    - say: arrange the cubes in a straight line
      calls: [move: {target: cubes, arrangement: row}]
      expect: {cube & cube 2 & cube 3 & cube 4: {arranged: row, on: table}}
    - say: line up the front edges of all the cubes
      calls: [align: {target: all cubes, edge: front}]
      expect: {cube & cube 2 & cube 3 & cube 4: {aligned: front, on: table}}
    garden:
    - say: space the rocks out evenly
      calls: [distribute: {target: rocks}]
      expect: {rock & rock 2 & rock 3: {arranged: even row}}
    empty:
    - say: eight cones in a circle
      calls: [add: {asset: cone, count: 8, arrangement: ring}]
      expect: {new 8 cone: {arranged: ring}}
  containers:
    tabletop:
    - say: Put the apple in the bowl.
      calls: [move: {target: apple, relation: in, anchor: bowl}]
      expect: {apple: {in: bowl}}
    - say: add two oranges to the bowl
      calls: [add: {asset: orange, count: 2, relation: in, anchor: bowl}]
      expect: {new 2 orange: {in: bowl}}
    office:
    - say: throw the phone in the trash
      calls: [move: {target: phone, relation: in, anchor: bin}]
      expect: {phone: {in: bin}}
    - say: pack the laptop into the box
      calls: [move: {target: laptop, relation: in, anchor: cardboard box}]
      expect: {laptop: {in: cardboard box}}
    - say: put the mug on the bottom shelf of the bookcase
      calls: [move: {target: mug, relation: on, anchor: bookshelf, surface: shelf 1}]
      expect: {mug: {on: bookshelf, surface: shelf 1}}
    - say: the cactus should go right on top of the bookshelf
      calls: [move: {target: cactus, relation: on, anchor: bookshelf, surface: top}]
      expect: {cactus: {on: bookshelf, surface: top}}
    living_room:
    - say: add a candle on the second shelf
      calls: [add: {asset: candle, relation: on, anchor: the second shelf}]
      expect: {new candle: {on: bookshelf, surface: shelf 2|shelf 4}}
    bedroom:
    - say: tidy the teddy bear away into the basket
      calls: [move: {target: teddy bear, relation: in, anchor: basket}]
      expect: {teddy bear: {in: basket}}
  rooms:
    empty:
    - say: Build a 4 by 5 metre home office with a window, warm evening light.
      calls: [generate: {generator: room, params: {kind: office, width: 400, depth: 500, windows: 1, time: evening}}]
      room: {has: ["*desk", "*chair", window], size: [400, 500], time: low sun}
    - say: make me a bedroom
      calls: [generate: {generator: room, params: {kind: bedroom}}]
      room: {has: ["*bed", wardrobe|dresser]}
    - say: I want a furnished living room, about 5m x 6m
      calls: [generate: {generator: room, params: {kind: living_room, width: 500, depth: 600}}]
      room: {has: ["*sofa", "*table"], size: [500, 600]}
    - say: generate a kitchen
      calls: [generate: {generator: room, params: {kind: kitchen}}]
      room: {has: ["*fridge|refrigerator", "*sink*", "*stove|*oven|cooker"]}
  two_step:
    living_room:
    - say: Remove the ottoman and make the sofa green.
      calls: [remove: {target: ottoman}, paint: {target: sofa, color: green}]
      expect: {ottoman: {gone: true}, sofa: {color: green}}
    - say: put a bowl on the coffee table, then an apple in it
      calls: [add: {asset: bowl, relation: on, anchor: coffee table}, add: {asset: apple, relation: in, anchor: bowl}]
      expect: {new bowl: {on: coffee table}, new apple: {in: new bowl}}
    - say: switch off the floor lamp and the table lamp
      calls: [light: {target: [floor lamp, table lamp], on: false}]
      expect: {floor lamp & table lamp: {light: off}}
    office:
    - say: move the cactus to the desk and paint the bin blue
      calls: [move: {target: cactus, relation: on, anchor: desk}, paint: {target: bin, color: blue}]
      expect: {cactus: {on: desk}, bin: {color: blue}}
    - say: get rid of the box. also turn the armchair to face the window
      calls: [remove: {target: cardboard box}, turn: {target: armchair, facing: window}]
      expect: {cardboard box: {gone: true}, armchair: {facing: window}}
    tabletop:
    - say: make the mug yellow and twice as big
      calls: [paint: {target: mug, color: yellow}, resize: {target: mug, factor: 2}]
      expect: {mug: {color: yellow, times: {all: 2}}}
    - say: add a plate to the table and put the apple on it
      calls: [add: {asset: plate, relation: on, anchor: table}, move: {target: apple, relation: on, anchor: plate}]
      expect: {new plate: {on: table}, apple: {on: new plate}}
    garden:
    - say: Put the ball in the crate, and after that delete the bush
      calls: [move: {target: ball, relation: in, anchor: crate}, remove: {target: bush}]
      expect: {ball: {in: crate}, bush: {gone: true}}
    empty:
    - say: add a desk with a laptop on it
      calls: [add: {asset: desk}, add: {asset: laptop, relation: on, anchor: desk}]
      expect: {new desk: {on: ground}, new laptop: {on: new desk}}
    studio:
    - say: Six chairs around the table, facing it, and a plate in front of each.
      setup: [remove: {target: chairs}]
      calls:
      - add: {asset: chair, count: 6, relation: around, anchor: table, facing: table}
      - add: {asset: plate, relation: in_front_of, anchor: each chair}
      expect: {new 6 *chair: {around: table, facing: table}, new 6 plate: {in_front_of: new 6 *chair, on: table}}
    bedroom:
    - say: book on the bed, candle on the stool
      calls: [move: {target: book, relation: on, anchor: bed}, move: {target: candle, relation: on, anchor: stool}]
      expect: {book: {on: bed}, candle: {on: stool}}
