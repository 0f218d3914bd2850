"""A setting's one declaration, as a parameter, and the few corners of param that we need."""

import copy
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

import param
from panel.viewable import Layoutable
from param.parameterized import _syncing, batch_call_watchers, resolve_ref, transform_reference

from app.ui.component import LAYOUT
from sim.settings import Setting


class WithParameters(param.parameterized.ParameterizedMetaclass):
    """Gives a class a parameter for each setting that it has `declared`, and Panel's for layout."""

    def __init__(cls, *definition: Any) -> None:
        super().__init__(*definition)
        for name, setting in vars(cls).get("declared", {}).items():
            cls.param.add_parameter(name, _parameter(setting))
        for name in (name for name in LAYOUT if name not in cls.param):
            parameter = copy.copy(Layoutable.param[name])
            parameter.allow_refs = True
            parameter.default = 5 if name == "margin" else parameter.default
            cls.param.add_parameter(name, parameter)


def is_reference(value: object) -> bool:
    """Whether it is a widget, a parameter, an `rx` expression or a bound function."""
    is_plain = isinstance(value, int | float | str)
    return not is_plain and bool(resolve_ref(transform_reference(value)))  # type: ignore[no-untyped-call]


def keeping_references(
    owner: param.Parameterized, names: Iterable[str]
) -> AbstractContextManager[None]:
    """Setting a parameter usually ends its link to a reference. Within this, it does not."""
    return _syncing(owner, names)


def set_read_only(owner: param.Parameterized, **values: object) -> None:
    for name, value in values.items():
        own = owner.param[name]
        own.readonly = own.constant = False
        try:
            with batch_call_watchers(owner):
                setattr(owner, name, value)
                own.readonly = own.constant = True
        finally:
            own.readonly = own.constant = True


def _parameter(setting: Setting) -> param.Parameter[Any]:
    shared: dict[str, Any] = {
        "default": setting.default,
        "label": setting.label,
        "doc": setting.help,
        "allow_refs": True,
    }
    match setting.kind:
        case "whole":
            return param.Integer(bounds=(int(setting.low), int(setting.high)), **shared)
        case "number":
            return param.Number(bounds=(setting.low, setting.high), **shared)
        case "switch":
            return param.Boolean(**shared)
        case "choice":
            labelled = {label: value for value, label in setting.options.items()}
            is_whole = len(labelled) == len(setting.options)  # not if two share a label
            return param.Selector(objects=labelled if is_whole else [*setting.options], **shared)
    return param.String(**shared)
