"""Registers architectures so that a model can state the config that builds it."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from spacy.util import registry
from thinc.api import Model

type Builder = Callable[..., Model]


def register_architecture(name: str) -> Callable[[Builder], Builder]:
    """Register a function as `name`, and record its arguments in each model that it builds."""

    def register(build: Builder) -> Builder:
        signature = inspect.signature(build)

        @functools.wraps(build)
        def build_and_record(*args: Any, **kwargs: Any) -> Model:
            model, config = build(*args, **kwargs), {"@architectures": name}
            for key, value in signature.bind(*args, **kwargs).arguments.items():
                # spaCy fills in defaults, and the record must not depend on whether it did.
                if value == signature.parameters[key].default:
                    continue
                if signature.parameters[key].kind == inspect.Parameter.VAR_POSITIONAL:
                    key, value = "*", {f"member{i}": _describe(x) for i, x in enumerate(value, 1)}
                config[key] = _describe(value)
            model.attrs["architecture"] = config
            return model

        registry.architectures.register(name, func=build_and_record)
        return build_and_record

    return register


def get_architecture(model: Model) -> dict[str, Any]:
    """Return the config of `model`. A layer of another library appears as `{"layer": NAME}`."""
    return model.attrs.get("architecture") or {"layer": model.name}


def build_architecture(config: dict[str, Any]) -> Model | None:
    """Return a new model from a result of `get_architecture`, or None if that is incomplete."""
    return registry.resolve({"model": config})["model"] if _is_complete(config) else None


def _describe(value: Any) -> Any:
    return get_architecture(value) if isinstance(value, Model) else value


def _is_complete(config: Any) -> bool:
    if not isinstance(config, dict):
        return True
    return config.keys() != {"layer"} and all(map(_is_complete, config.values()))
