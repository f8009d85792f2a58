"""Builds one model from rows and from arrays, solves it and saves it."""
import numpy

import fedq

mdp = fedq.load("trap:H=4,S=2,A=2,gap=1/100")
solution = fedq.solve(mdp)
print(solution.value, solution.min_gap)  # 1/100 1/100

rows = [("home", "stay", "home", 1, 1), ("home", "go", "home", 0.5, 0), ("home", "go", "out", 0.5, 4),
        ("out", "stay", "home", 1, 0)]
mdp = fedq.from_transitions(rows, discount=0.5, initial="home")
print(fedq.solve(mdp).value)  # 16/5

P = numpy.array([[[1, 0], [1, 0]], [[0.5, 0.5], [0, 0]]])
R = numpy.array([[1, 2], [0, 0]])
mdp = fedq.from_arrays(P, R, axes="action,state,next", available=[[1, 1], [1, 0]], discount=0.5, initial=0)
print(fedq.solve(mdp).value)  # 16/5
mdp.save("model.json")
