"""How a shared server differs from one person's library in what it fetches and asks of a model."""

from contextlib import AbstractContextManager, closing

from serialist.core.policy.server_config import ServerConfig
from serialist.library.context import Context, Deployment
from serialist.library.policy.metered_fetcher import MeteredFetcher
from serialist.library.policy.metering import model_call
from serialist.model.network.fetching import AddressPolicy, Fetching


class SharedDeployment(Deployment):
    """Requests and model calls are paid from the actor's budget, and private addresses are closed."""

    def __init__(self, config: ServerConfig) -> None:
        self.config = config
        self.address_policy = AddressPolicy(strict=True, allowed=config.networks())

    def metered(self, context: Context, raw: Fetching) -> AbstractContextManager[Fetching]:
        return closing(MeteredFetcher(context, raw, context.settings.cookies))

    def model_call(self, context: Context, timeout_seconds: float) -> AbstractContextManager[None]:
        return model_call(context, timeout_seconds)
