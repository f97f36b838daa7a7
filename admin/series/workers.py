"""Where a series is played: on this machine's cores, or on a cluster."""

from collections.abc import Collection
from contextlib import ExitStack

from referee.admin.progress import SILENT, Reporter
from referee.admin.series.pools.local import local_pool
from referee.admin.series.pools.pool import Pool
from referee.proxy.bot import Bot
from referee.proxy.intake import BotBuilder


class Workers(ExitStack):
    """Use it in a `with` block. `local` is for work on this machine's files, such as building."""

    def __init__(
        self, jobs: int | None = None, cluster: str | None = None, reporter: Reporter = SILENT
    ) -> None:
        super().__init__()
        self._jobs, self._cluster, self.reporter = jobs, cluster, reporter
        self.local = self.enter_context(local_pool(None if cluster else jobs))

    def pool_for(self, bots: Collection[Bot], builder: BotBuilder, sandbox: str) -> Pool:
        """The pool for jobs that run these bots. `sandbox` is as the operator asked for it."""
        if not self._cluster:
            return self.local
        from referee.admin.series.pools.shipping import ShippingPool

        self.local.close()  # Its workers start again if they are needed.
        self.push(pool := ShippingPool(self._cluster, self._jobs, self.reporter.notice))
        pool.send_ahead(bots, builder, sandbox)
        return pool
