"""Registries import their entries by name, so mypy cannot hold those to the protocols."""

from annotationlib import Format
from inspect import signature
from typing import get_protocol_members

import pytest

from smtnmt.experiment.graph.parts import TranslatorGraph, graph_of
from smtnmt.model.options import SystemOptions
from smtnmt.model.translator import TRANSLATORS, Translator, find_translator
from smtnmt.nmt.backend import Trainer, find_trainer
from smtnmt.nmt.options import TRAINERS


def parameters(function):
    return [name for name in signature(function, annotation_format=Format.STRING).parameters if name != "self"]


def assert_methods_fit(found, protocol):
    methods = [name for name in get_protocol_members(protocol) if callable(getattr(protocol, name, None))]
    assert methods
    assert {name: parameters(getattr(found, name)) for name in methods} == {
        name: parameters(getattr(protocol, name)) for name in methods
    }


@pytest.mark.parametrize("name", TRANSLATORS)
def test_each_kind_of_translator_can_be_used_and_trained(name):
    assert_methods_fit(find_translator(name), Translator)
    assert_methods_fit(graph_of(SystemOptions(translator=name)), TranslatorGraph)


@pytest.mark.parametrize("name", TRAINERS)
def test_each_trainer_has_the_whole_protocol(name):
    assert_methods_fit(find_trainer(name), Trainer)
    assert find_trainer(name).LIBRARIES
