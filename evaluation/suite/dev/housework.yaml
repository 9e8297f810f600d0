format: 1
part: dev
cases:
  add:
    kitchen:
    - say: we should have a toaster on the island
      calls: [add: {asset: toaster, relation: on, anchor: island}]
      expect: {new toaster: {on: island}}
    bathroom:
    - say: Hang a mirror over the sink.
      calls: [add: {asset: mirror, relation: above, anchor: sink}]
      expect: {new mirror: {above: sink, on: back wall}}
  move:
    kitchen:
    - say: get the frying pan on the hob
      calls: [move: {target: the frying pan, relation: on, anchor: the hob}]
      expect: {pan: {on: stove}}
    - say: keep the bread on top of the fridge
      calls: [move: {target: bread, relation: on, anchor: fridge}]
      expect: {bread: {on: fridge}}
    bathroom:
    - say: could the laundry basket stand beside the toilet instead
      calls: [move: {target: laundry basket, relation: next_to, anchor: toilet}]
      expect: {laundry basket: {next_to: toilet}}
  containers:
    kitchen:
    - say: the lemon needs to go back in the fridge
      calls: [move: {target: lemon, relation: in, anchor: fridge}]
      expect: {lemon: {in: fridge}}
    - say: dirty plate into the sink
      calls: [move: {target: plate, relation: in, anchor: sink}]
      expect: {plate: {in: sink, surface: basin}}
    bathroom:
    - say: store the shampoo inside the cabinet
      calls: [move: {target: shampoo, relation: in, anchor: cabinet}]
      expect: {shampoo: {in: cabinet}}
  two_step:
    kitchen:
    - say: lay the bread on the cutting board and add a knife next to it
      calls: [move: {target: bread, relation: on, anchor: cutting board}, add: {asset: knife, relation: next_to, anchor: bread}]
      expect: {bread: {on: cutting board}, new *knife: {next_to: bread}}
