"""Small cases for the tests of claims."""

import fedq

RIVER = {"mdp": "riverswim:S=3,H=3", "agents": 2, "episodes": 300, "paths": 2, "algorithm": "fedq-hoeffding"}
DOUBLES = {**RIVER, "numbers": "double"}
ONE = {**DOUBLES, "paths": None, "path": 0}
FOREST = {"mdp": "forest", "discount": "1/2", "agents": 10, "samples": 2000, "paths": 2}


def judged(function, settings=DOUBLES, **options):
    return fedq.check(fedq.claim("mine", **options)(function), **settings)["mine"]
