"""Real is exact while it can be, encloses after that, and lets no float in."""

import copy
import math
import operator
import random
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest

import fedq
from fedq import Real, Truth

TWO = fedq.sqrt(2) * fedq.sqrt(2)  # an enclosure


def answers(truth):
    return [bool(each) for each in truth]


@pytest.mark.parametrize("name", "add sub mul truediv floordiv mod lt le eq ne gt ge".split())
def test_operators_agree_with_fractions(name):
    draw, operation = random.Random(0), getattr(operator, name)
    pool = [1, -1, 7, 2**53, -2**63, 10**30, Fraction(1, 3), Fraction(-22, 7), Fraction(1, 10**20)]
    a, b = [draw.choice([0, *pool]) for _ in range(600)], [draw.choice(pool) for _ in range(600)]
    expected = [operation(Fraction(x), y) for x, y in zip(a, b)]

    def plain(result):
        return answers(result) if isinstance(result, Truth) else result.exact()

    assert plain(operation(Real(a), Real(b))) == expected
    assert plain(operation(a, Real(b))) == expected
    assert plain(operation(Real(a), b[0])) == [operation(Fraction(x), b[0]) for x in a]
    assert plain(operation(np.int64(5), Real(b))) == [operation(Fraction(5), y) for y in b]


def test_counts_do_not_overflow():
    counts = Real(np.array([2**62, 2**62, 3]))
    assert (counts**3).sum().exact() == 2 * 2**186 + 27
    assert counts.cumsum().exact() == [2**62, 2**63, 2**63 + 3]
    assert Real(np.array([2**64 - 1], dtype=np.uint64)).exact() == [2**64 - 1]
    assert (np.array([2**62]) * Real(4)).exact() == [2**64]


def test_functions_enclose_the_true_value():
    with localcontext() as context:
        context.prec = 80
        x = Decimal(7) / 4
        for found, value in [(fedq.sqrt("7/4"), x.sqrt()), (fedq.log("1.75"), x.ln()), (fedq.exp("7/4"), x.exp()),
                             (Real("7/4") ** "1/3", x ** (Decimal(1) / 3)), (np.log(Real("7/4")), x.ln())]:
            near, step = Fraction(value), Fraction(1, 10**45)
            assert not found.is_exact and near - step < found < near + step
            low, high = found.bounds()
            assert low <= near <= high and found.approx() == pytest.approx(float(value))
    assert fedq.sqrt([4, "9/16"]).exact() == [2, Fraction(3, 4)]
    assert (Real("2/3") ** -20).exact() == Fraction(3, 2) ** 20 and (2 ** Real([0, 70])).exact() == [1, 2**70]
    assert fedq.minimum([1, 5], 3).exact() == [1, 3] and fedq.maximum([1, 5], 3).exact() == [3, 5]
    assert abs(Real([-2, 3])).exact() == [2, 3] and (+Real(2)).exact() == 2


def test_a_huge_power_is_enclosed():
    n = 10**12
    assert abs((1 - Real(1) / n) ** n - fedq.exp(-1)) < Fraction(1, n)
    assert Real(-1) ** (10**30 + 1) == -1 and Real(0) ** n == 0 and (Real(1) / n - 1) ** (n + 1) < 0
    assert repr(Real(3) ** n > 0) != "<Truth no>" and repr((TWO - 2) ** 10**30 > 0) == "<Truth unknown>"


def test_rounding():
    assert fedq.floor(["-1/2", 3, fedq.sqrt(2)]).exact() == [-1, 3, 1] and math.ceil(fedq.log(3)) == 2
    assert fedq.ceil("5/2") == 3 and not fedq.floor(TWO).is_exact and "1/2" < fedq.floor(TWO) < "5/2"
    assert fedq.floor(10**400 + Fraction(1, 2)).exact() == 10**400 and not fedq.floor(1 / (TWO - 2)).is_exact
    assert list(range(Real(3))) == [0, 1, 2]
    with pytest.raises(TypeError, match="fedq.floor"):
        int(Real("1/2"))


@pytest.mark.parametrize("use", [
    lambda: bool(TWO <= 2), lambda: bool(TWO == 2), lambda: bool(TWO != 2), lambda: max(TWO, 2), lambda: 2 in [TWO],
    lambda: bool(TWO - 2), lambda: int(TWO), lambda: TWO.exact(), lambda: Real([1])[Real([TWO]) < 2],
    lambda: sorted([TWO, Real(2)]), lambda: all(Real([1, TWO]) <= 2)])
def test_an_open_comparison_is_never_a_bool(use):
    with pytest.raises(fedq.Unsettled):
        use()


def test_three_answers():
    mixed = Real([1, TWO, 3]) <= 2
    assert repr(mixed) == "<Truth [yes, unknown, no]>" and repr(~mixed) == "<Truth [no, unknown, yes]>"
    assert mixed.any() and not mixed.all() and (mixed | True).all() and not (False & mixed).any()
    assert repr(mixed == Truth(True)) == repr(mixed != Truth(False)) == repr(mixed)
    assert (Real([]) < 0).all() and not (Real([]) < 0).any() and repr(Truth(None)) == "<Truth unknown>"
    chosen = fedq.where(mixed, 10, 20)
    assert chosen[0] == 10 and chosen[2] == 20 and chosen[1].bounds() == (10, 20)


@pytest.mark.parametrize("use", [
    lambda x: Real(0.5), lambda x: x * (1 / 3), lambda x: x ** 0.5, lambda x: 2.0 * x, lambda x: x <= 1e6,
    lambda x: x == 2.0, lambda x: np.float64(2) * x, lambda x: x + np.float32(1), lambda x: np.ones(2) <= x,
    lambda x: x + np.arange(2) / 2, lambda x: Real([1, 2.0]), lambda x: fedq.sqrt(2.0), lambda x: x + math.sqrt(4),
    lambda x: fedq.minimum(x, math.inf), lambda x: x[0.0], lambda x: Real(np.array([1, 0.5], dtype=object))])
def test_floats_are_refused(use):
    with pytest.raises(TypeError, match="write a Fraction or a string"):
        use(Real([1, 2]))


@pytest.mark.parametrize("use, error, words", [
    (np.asarray, TypeError, "approx"), (np.sum, TypeError, "approx"), (np.log2, TypeError, "approx"),
    (np.add.reduce, TypeError, "approx"), (float, TypeError, "approx"), (bool, TypeError, r"\.all\(\)"),
    (lambda x: np.asarray(x < 2), TypeError, "unknown"), (lambda x: x + (x < 2), TypeError, "fedq.where"),
    (lambda x: x + True, TypeError, "fedq.where"), (lambda x: x + {1}, TypeError, "not of set"),
    (lambda x: Real([[1]]), TypeError, "flat"), (lambda x: (x < 2) & 1, TypeError, "combines"),
    (lambda x: fedq.where(True, x, x), TypeError, "comparison"), (lambda x: Truth(1), TypeError, "None"),
    (lambda x: x + [1, 2, 3], ValueError, "2 and 3 rows"), (lambda x: x + [1], ValueError, "2 and 1 rows"),
    (lambda x: x[2], IndexError, "no row 2"), (lambda x: x[[-3]], IndexError, "no row -3"),
    (lambda x: x["1/2"], IndexError, "no row 1/2"), (lambda x: x[Real([1]) > 0], IndexError, "mask"),
    (lambda x: x.sum(by=[0, -1]), IndexError, "negative"), (lambda x: x.sum(by=[0, 10**12]), ValueError, "groups"),
    (lambda x: x[:0].max(), ValueError, "initial"), (lambda x: len(x[0]), TypeError, "one number"),
    (lambda x: list(x[0] < 1), TypeError, "one answer"), (lambda x: x + "one", fedq.InputError, "one"),
    (lambda x: 1 / (x - 1), fedq.Undefined, "zero"), (lambda x: fedq.log(x - 1), fedq.Undefined, "logarithm"),
    (hash, TypeError, "unhashable")])
def test_misuse_is_named(use, error, words):
    with pytest.raises(error, match=words):
        use(Real([1, 2]))


def test_columns():
    x = Real([5, 3, 8, 1])
    assert x[x > 3].exact() == [5, 8] and x[np.array([True, False, False, True])].exact() == [5, 1]
    assert x[np.array([3, 0, -1])].exact() == [1, 5, 1] and x[Real([2])].exact() == [8] and x[-2] == 8
    assert x[::-2].exact() == [1, 3] and x[9:].exact() == [] and [int(each) for each in x] == [5, 3, 8, 1]
    assert x.sum(by=[2, 0, 2, 0]).exact() == [4, 0, 13] and x.sum(by=[0] * 4, groups=2).exact() == [17, 0]
    assert x.cumsum(by=[2, 0, 2, 0]).exact() == [5, 3, 13, 4]
    assert x.max() == 8 and x.min() == 1 and x.max(initial=9) == 9 and x[:0].min(initial=2) == 2 and x[:0].sum() == 0
    assert x.approx().tolist() == [5, 3, 8, 1] and copy.deepcopy([x])[0] is copy.copy(x)
    long = Real(np.arange(100_000))
    assert (long * long)[long % 2 == 1].sum() == sum(n * n for n in range(1, 100_000, 2))
    assert repr(long) == "<Real [0, 1, 2, ..., 99997, 99998, 99999; 100000 rows]>"
    assert f"{Real('1/3')} {fedq.sqrt(2):.3f} {fedq.sqrt(2)!r}" == "1/3 1.414 <Real about 1.41421356237>"


def test_no_thread_can_make_a_float_of_it():
    with pytest.raises(TypeError, match="approx"):
        float(Real(1))
