# Nothing may be tuned on these cases. If you work on prompts, synonyms, rules or training data, do not read on.
format: 1
part: held_out
cases:
  add:
    kitchen:
    - say: put a pot on the stove for me
      calls: [add: {asset: pot, relation: on, anchor: stove}]
      expect: {new pot: {on: stove}}
    bathroom:
    - say: There should be a plunger next to the toilet.
      calls: [add: {asset: plunger, relation: next_to, anchor: toilet}]
      expect: {new plunger: {next_to: toilet}}
  move:
    kitchen:
    - say: carry the kettle over to the island
      calls: [move: {target: kettle, relation: on, anchor: island}]
      expect: {kettle: {on: island}}
    - say: would you mind moving the plate to the counter
      calls: [move: {target: plate, relation: on, anchor: counter}]
      expect: {plate: {on: counter}}
    bathroom:
    - say: set the stool in front of the sink
      calls: [move: {target: stool, relation: in_front_of, anchor: sink}]
      expect: {stool: {in_front_of: sink}}
  containers:
    kitchen:
    - say: add a carton of milk to the fridge
      calls: [add: {asset: milk carton, relation: in, anchor: fridge}]
      expect: {new milk_carton: {in: fridge}}
    - say: the bread's gone stale, chuck it in the bin
      calls: [move: {target: bread, relation: in, anchor: bin}]
      expect: {bread: {in: bin}}
    bathroom:
    - say: rubber duck in the bath!
      calls: [move: {target: rubber duck, relation: in, anchor: the bath}]
      expect: {rubber duck: {in: bathtub}}
  two_step:
    kitchen:
    - say: Put the lemon on the plate, then remove the microwave.
      calls: [move: {target: lemon, relation: on, anchor: plate}, remove: {target: microwave}]
      expect: {lemon: {on: plate}, microwave: {gone: true}}
