"""The long names are c++filt's, and the short ones gdb's."""

import pytest

from toolchain.support.demangle import is_called, plain_name


@pytest.mark.parametrize(
    ("readable", "plain", "typed"),
    [
        ("scale.37", "scale", "scale"),
        ("(anonymous namespace)::sky(Triple<float> const&)", "sky", "sky"),
        ("apply(int (*)(int), int) [clone .1]", "apply", "apply"),
        ("Triple<float> mean<2, f()::$_0>(int, f()::$_0)", "mean<2, f()::$_0>", "mean"),
        ("unsigned int geo::twice<unsigned int>(unsigned int)", "geo::twice<unsigned int>", "geo::twice"),
        ("f()::$_0::operator()(float) const", "f()::$_0::operator()", "operator()"),
        ("Box<int, 2>::operator<(Box<int, 2> const&) const", "Box<int, 2>::operator<", "Box::operator<"),
        ("Box<int>::operator->()", "Box<int>::operator->", "operator->"),
        ("bool operator< <int>(Box<int>, int)", "operator< <int>", "operator< <int>"),
        ("Box::operator Triple<float>() const", "Box::operator Triple<float>", "operator Triple<float>"),
        ("operator new(unsigned int)", "operator new", "operator new"),
    ],
)
def test_short_names(readable, plain, typed):
    assert plain_name(readable) == plain
    assert is_called(readable, typed) and is_called(readable, plain) and not is_called(readable, "f")
