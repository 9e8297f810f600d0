format: 1
part: dev
cases:
  questions:
    office:
    - say: What is on the desk?
      calls: [describe: {target: desk}]
      answer: {says: [monitor, laptop, lamp, mug, phone], omits: [cactus, armchair]}
    - say: wheres the cactus
      calls: [describe: {target: cactus}]
      answer: {says: cabinet, omits: desk}
    - say: what colour is the mug?
      calls: [describe: {target: mug}]
      answer: {says: red}
    living_room:
    - say: How far is the sofa from the TV?
      calls: [describe: {target: sofa, to: tv}]
      answer: {distance: [sofa, tv]}
    - say: how tall is the bookshelf
      calls: [describe: {target: bookshelf}]
      answer: {size: [bookshelf, height]}
    - say: would a bed fit on the coffee table?
      calls: [would_fit: {asset: bed, relation: on, anchor: coffee table}]
      answer: {affirms: false}
    dining:
    - say: how many chairs are there?
      calls: [describe: {target: chairs}]
      answer: {says: 4|four}
    - say: Is there room for a wardrobe along the front wall?
      calls: [would_fit: {asset: wardrobe, relation: against, anchor: front wall}]
      answer: {affirms: true}
    garden:
    - say: list everything in the scene
      calls: [describe: {}]
      answer: {says: [bench, tree, bush, rock, ball, crate, table]}
  ambiguous:
    dining:
    - say: Remove the chair.
      calls: [remove: {target: the chair}]
      asks: [chair, chair 2, chair 3, chair 4]
    bedroom:
    - say: make the lamp green
      calls: [paint: {target: the lamp, color: green}]
      asks: [table lamp, table lamp 2]
    - say: put the book on the nightstand
      calls: [move: {target: book, relation: on, anchor: the nightstand}]
      asks: [nightstand, nightstand 2]
    garden:
    - say: make the rock bigger
      calls: [resize: {target: the rock, factor: 1.5}]
      asks: [rock, rock 2, rock 3]
    tabletop:
    - say: put the cube in the bowl
      calls: [move: {target: the cube, relation: in, anchor: bowl}]
      asks: [red cube, blue cube]
    living_room:
    - say: move the cushion to the armchair
      calls: [move: {target: the cushion, relation: on, anchor: armchair}]
      asks: [yellow cushion, white cushion]
  impossible:
    living_room:
    - {say: Remove the piano., calls: [remove: {target: piano}], unchanged: true}
    - {say: paint the fridge red, calls: [paint: {target: fridge, color: red}], unchanged: true}
    - {say: put the sofa on the side table, calls: [move: {target: sofa, relation: on, anchor: side table}], unchanged: true}
    - {say: move the ottoman 30 m to the left, calls: [move: {target: ottoman, direction: left, distance: 30 m}], unchanged: true}
    - {say: delete the purple cushion, calls: [remove: {target: the purple cushion}], unchanged: true}
    - {say: make the bookshelf 4 metres tall, calls: [resize: {target: bookshelf, height: 4 m}], unchanged: true}
    tabletop:
    - {say: put the book inside the mug, calls: [move: {target: book, relation: in, anchor: mug}], unchanged: true}
    - {say: put the apple on the chair, calls: [move: {target: apple, relation: on, anchor: chair}], unchanged: true}
    - {say: put the bowl in the bowl, calls: [move: {target: bowl, relation: in, anchor: bowl}], unchanged: true}
    - {say: turn the banana around, calls: [turn: {target: banana, degrees: 180}], unchanged: true}
    office:
    - {say: fit the armchair into the bin, calls: [move: {target: armchair, relation: in, anchor: bin}], unchanged: true}
    - {say: put 200 laptops on the desk, calls: [add: {asset: laptop, count: 200, relation: on, anchor: desk}], unchanged: true}
    - say: move the chair to the left
      setup: [lock: {target: chair}]
      calls: [move: {target: chair, direction: left}]
      unchanged: true
    - say: remove the cactus and the aquarium
      calls: [remove: {target: cactus}, remove: {target: aquarium}]
      unchanged: true
    garden:
    - {say: hang a clock on the wall, calls: [add: {asset: clock, relation: on, anchor: wall}], unchanged: true}
    - {say: switch on the bench, calls: [light: {target: bench, on: true}], unchanged: true}
    - {say: make the dog smaller, calls: [resize: {target: dog, factor: 0.7}], unchanged: true}
  off_topic:
    living_room:
    - {say: "What's the capital of Australia?", unchanged: true}
    - {say: "thanks, that looks great", unchanged: true}
    - {say: write me a poem about a sofa, unchanged: true}
    - {say: order a pizza for two, unchanged: true}
    - {say: "don't remove the rug", unchanged: true}
    - {say: "my sister painted her kitchen yellow last year", unchanged: true}
    office:
    - {say: add 17 and 25, unchanged: true}
    - {say: move my dentist appointment to Friday, unchanged: true}
    - {say: "how do I clean a laptop keyboard?", unchanged: true}
    - {say: delete my account, unchanged: true}
    - {say: asdfgh jkl, unchanged: true}
    garden:
    - {say: "will it rain tomorrow?", unchanged: true}
    - {say: play some rock music, unchanged: true}
    - {say: hello there, unchanged: true}
    bedroom:
    - {say: set an alarm for 7 am, unchanged: true}
    - {say: "I'm so tired, I should go to bed", unchanged: true}
