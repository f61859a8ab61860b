import attrs
import pytest

from toolchain.support.records import record


def shapes():
    @record
    class Shape:
        name: str
        tags: list[str] = attrs.field(factory=list)

    @record
    class Circle(Shape):
        radius: int = 1

    class Disc(Circle):
        pass

    return Shape, Circle, Disc


@pytest.mark.parametrize("first", range(3))
def test_fields_are_inherited_whichever_class_is_used_first(first):
    classes = shapes()
    made = classes[first]("first")
    assert (type(made), made.name, made.tags) == (classes[first], "first", [])
    assert attrs.astuple(attrs.evolve(classes[2]("a", ["b"]), radius=3)) == ("a", ["b"], 3)
    assert attrs.astuple(classes[0]("a")) == ("a", [])


def test_a_record_equals_only_itself_and_matches_by_position():
    _, circle, _ = shapes()
    assert len({circle("a"), circle("a")}) == 2
    match circle("a", [], 5):
        case circle(name, _, radius):
            assert (name, radius) == ("a", 5)
        case _:
            pytest.fail("no match")
