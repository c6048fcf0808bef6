"""The composition root: configuration, then resources, then features, then the router."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from monotrunk.audit.handlers import api as audit_api
from monotrunk.auth.handlers import api as auth_api
from monotrunk.auth.handlers.identity import identify
from monotrunk.auth.keyring import open_keyring
from monotrunk.capture.handlers import api as capture_api
from monotrunk.capture.service import open_capture
from monotrunk.config import Config
from monotrunk.monorepo.feed.push_events import PushRelay
from monotrunk.monorepo.handlers import api as monorepo_api
from monotrunk.monorepo.service import open_monorepo
from monotrunk.monorepo.startup import prepare
from monotrunk.pages.handlers import api as pages_api
from monotrunk.pages.site import Site
from monotrunk.provenance.handlers import api as provenance_api
from monotrunk.provenance.index.background import keep_up, queue_what_is_stored
from monotrunk.provenance.service import Provenance
from monotrunk.search.handlers import api as search_api
from monotrunk.server import health, swagger_ui
from monotrunk.server.listeners import Listeners
from monotrunk.storage.chores import in_background
from monotrunk.storage.migrations import migrate
from monotrunk.storage.resources import open_resources
from monotrunk.web.budget import BodyBudget
from monotrunk.web.contract import load_contract
from monotrunk.web.router import Router
from monotrunk.webhooks.delivery import deliver
from monotrunk.webhooks.outbox import Outbox


def deployment_traits(config: Config) -> frozenset[str]:
    """What decides which fragments of the contract are mounted."""
    git, form = config.git, config.monorepo.push_policy
    traits = {
        form: True,
        "capture": config.agent_capture.enabled,
        "protected": bool(config.monorepo.protected),
        "anonymous-reads": git.anonymous_access,
        "anonymous-pushes": git.push_auth == "none",
        "anonymous-writes": git.push_auth == "none" or (form == "review" and git.anonymous_access),
    }
    return frozenset(name for name, present in traits.items() if present)


@asynccontextmanager
async def open_app(config: Config, listeners: Listeners) -> AsyncIterator[Router]:
    async with AsyncExitStack() as stack:
        resources = await stack.enter_async_context(open_resources(config))
        await migrate(resources.database)
        apis = [health.build_api(resources), swagger_ui.build_api()]

        keyring = await stack.enter_async_context(open_keyring(config, resources.database))
        apis.append(auth_api.build_api(config, resources.database, keyring))

        outbox = Outbox(config)
        delivery = partial(deliver, resources.database, outbox)
        await stack.enter_async_context(in_background("webhooks", delivery))

        monorepo = await stack.enter_async_context(
            open_monorepo(config, resources.database, resources.objects, outbox)
        )
        await prepare(monorepo)
        await stack.enter_async_context(in_background("monorepo", monorepo.run_background))
        await stack.enter_async_context(in_background("feed", monorepo.watcher.run))
        relay = PushRelay(monorepo)
        await relay.prepare()
        if relay.has_targets:
            await stack.enter_async_context(in_background("push webhooks", relay.run))
        apis += monorepo_api.build_apis(monorepo)
        apis.append(audit_api.build_api(monorepo))

        provenance = None
        if config.agent_capture.enabled:
            capture = await stack.enter_async_context(
                open_capture(config, resources.database, resources.objects, outbox)
            )
            await stack.enter_async_context(in_background("capture", capture.run_background))
            provenance = Provenance(monorepo, capture.tenant)
            await queue_what_is_stored(provenance)
            await stack.enter_async_context(in_background("index", partial(keep_up, provenance)))
            apis.append(capture_api.build_api(capture))
            apis += [provenance_api.build_api(provenance), search_api.build_api(capture.tenant)]

        contract = load_contract(deployment_traits(config))
        apis.append(pages_api.build_api(Site(monorepo, keyring, provenance, contract)))
        budget = BodyBudget(config.base_dir, config.agent_capture.max_batch_bytes)
        identifier = partial(identify, keyring)
        router = Router(contract, apis, identifier, config.server.body_timeout_seconds, budget)
        if listeners.ssh:
            # Imported here because asyncssh is slow to load.
            from monotrunk.ssh.listener import serve_ssh
            from monotrunk.ssh.service import SshService

            service = SshService(monorepo, keyring, budget, listeners.http.getsockname()[1])
            await stack.enter_async_context(serve_ssh(service, listeners.ssh, router.stopping))
        yield router
