"""From a spec to its back end. Each loads its libraries only when it is used."""

from bigtom_gen.core.extras import missing_extra
from bigtom_gen.core.interfaces import Backend
from bigtom_gen.core.requests import Settings
from bigtom_gen.models.backends.file_exchange import FileBackend
from bigtom_gen.models.backends.python import PythonBackend
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.spec import ModelSpec

TIMEOUT_S = 1200


def open_backend(spec: ModelSpec, settings: Settings, dispatch: Dispatch) -> Backend:
    timeout = dispatch.timeout or TIMEOUT_S
    if spec.provider in ("openai", "anthropic"):
        from bigtom_gen.models.backends.endpoints import Endpoint

        endpoint = Endpoint(spec, dispatch.keys.get(spec.label))
        if spec.provider == "openai":
            from bigtom_gen.models.backends.openai_api import OpenAIBackend

            return OpenAIBackend(endpoint, timeout)
        from bigtom_gen.models.backends.anthropic_api import AnthropicBackend

        return AnthropicBackend(endpoint, settings, timeout)
    if spec.provider == "file":
        return FileBackend(spec)
    if spec.provider == "py":
        return PythonBackend(spec, dispatch.concurrency)
    try:
        from bigtom_gen.models.backends.local.backend import LocalBackend
    except ModuleNotFoundError:
        raise missing_extra(spec.spec, "local") from None
    if not dispatch.ray:
        return LocalBackend(spec, settings)
    try:
        from bigtom_gen.models.backends.local.ray_cluster import RayBackend
    except ModuleNotFoundError:
        raise missing_extra("--ray", "ray") from None
    return RayBackend(spec, settings, dispatch.ray, timeout)
