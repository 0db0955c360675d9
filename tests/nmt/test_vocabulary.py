from smtnmt.nmt.vocabulary import Vocabulary


def test_a_span_takes_a_slot_however_common_and_however_spaced():
    vocabulary = Vocabulary.learn(["a %s 10▁% " * 50], min_count=2)
    source = vocabulary.encode("a %s 10▁%")
    assert list(source.slots) == ["%s", "10▁%"]
    assert vocabulary.encode_target("a ￭%s 10%", source) == source.names
