import io
import json
import subprocess

import numpy
import pytest
from convert_model import save_arrays, save_csv

# Staying in state 0 pays 1 a step. Leaving works half the time and then pays 4, and state 1 leads back.
TABLE = "from,action,to,probability,reward\r\n0,0,0,1,1\r\n0,1,0,0.5,0\r\n0,1,1,0.5,4\r\n1,0,0,1,0\r\n\r\n"
NAMED = "s,a,t,p,r\nhome,stay,home,1,1\nhome,go,home,0.5,0\nhome,go,out,0.5,4\nout,back,home,1,0\n"


def value(save, *arguments):
    file = io.StringIO()
    save(*arguments, file)
    solved = subprocess.check_output("fedq solve - --discount 1/2 --initial 0 --json".split(), input=file.getvalue(),
                                     text=True)
    return json.loads(solved)["value"]


@pytest.mark.parametrize("table", [TABLE, TABLE.split("\n", 1)[1], NAMED])
def test_a_table_gives_the_value_worked_on_paper(table):
    assert value(save_csv, io.StringIO(table)) == "16/5"


def test_arrays_give_the_same_in_either_order():
    moves = numpy.array([[[1, 0], [0.5, 0.5]], [[1, 0], [0, 0]]], dtype="float32")
    rewards = numpy.array([[[1, 0], [0, 4]], [[0, 0], [-numpy.inf] * 2]])
    assert value(save_arrays, moves, rewards, "state,action,next") == "16/5"
    assert value(save_arrays, moves.swapaxes(0, 1), rewards.swapaxes(0, 1), "action,state,next") == "16/5"
    assert value(save_arrays, moves, numpy.array([[1, 2], [0, -numpy.inf]]), "state,action,next") == "16/5"
