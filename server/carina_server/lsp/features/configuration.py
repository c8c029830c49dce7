"""Settings from the client: those of `initialize`, under those that it gives later."""

from lsprotocol import types

from carina_server.lsp.session import Session
from carina_server.lsp.settings import SECTION, Settings, overlay


def register(session: Session) -> None:
    options = session.initialize_params.initialization_options
    initial = options.get(SECTION, options) if isinstance(options, dict) else options
    reported: list[str] = []

    def apply(given: object) -> None:
        problems: list[str] = []
        settings = overlay(overlay(Settings(), initial, problems), given, problems)
        for problem in dict.fromkeys(problems):
            if problem not in reported:
                session.warn(problem)
        reported[:] = problems
        if settings != session.settings:
            session.settings = settings
            for callback in session.on_settings:
                callback()

    def ask() -> None:
        if session.client.gives_settings:
            request = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
            asked = session.server.workspace_configuration(request, lambda given: apply(given[0] if given else None))
            asked.add_done_callback(lambda _: session.settings_known.set())
        else:
            session.settings_known.set()

    def start() -> None:
        if session.client.subscribes_to_settings:
            options = types.DidChangeConfigurationRegistrationOptions(SECTION)
            session.subscribe(types.WORKSPACE_DID_CHANGE_CONFIGURATION, options)
        ask()

    apply(None)
    session.on_initialized.append(start)

    @session.server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and SECTION in params.settings:
            apply(params.settings[SECTION])
        else:
            ask()
