"""Viewing, trying and changing how a project reads text. A change regroups families and moves no label."""

from collections.abc import Sequence
from dataclasses import replace

from intentry.core.errors import ConflictError, InputError, NotFoundError
from intentry.core.records import MAX_UTTERANCE_LENGTH
from intentry.core.wording import counted
from intentry.project.memory import remembered
from intentry.project.rules.drafts import Draft, draft_of, settings_of, version_of
from intentry.project.rules.edits import with_values
from intentry.project.rules.effects import Effect, effect_of
from intentry.project.rules.merging import Merged, merged
from intentry.project.rules.problems import Problem, problems_in
from intentry.project.workspace import TEXT_SETTING, Workspace
from intentry.store.actions import Outcome
from intentry.text.entities.proposals import Proposal, propose_entities
from intentry.text.languages import find_languages
from intentry.text.preprocessor import Preprocessor, Trace
from intentry.text.settings import TextSettings
from intentry.text.terms import TermSettings


class Rules:
    """Get a `draft`, change it (see `intentry.project.rules.edits`), `preview` it and `save` it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def draft(self) -> Draft:
        """The language, rules, synonyms, grammars, value lists and feature settings as they are saved."""
        return draft_of(self._workspace.text_settings())

    def merge(self, draft: Draft) -> Merged:
        """A draft's edits on top of the settings as they are now, for one that was begun before they last changed."""
        return merged(draft, self.draft())

    def noise_words(self) -> list[str]:
        """Those in force: the project's own, or else the language's."""
        settings = self._workspace.text_settings()
        return TermSettings.of(settings.features, settings.language).noise

    def check(self, draft: Draft) -> list[Problem]:
        """Its mistakes, each with its place. It can be saved if there are none."""
        return problems_in(draft, self._workspace.text_settings())

    def explain(self, text: str, draft: Draft | None = None) -> Trace:
        """A text after each stage, and the rules that fired, under the saved settings or a draft."""
        if len(text) > MAX_UTTERANCE_LENGTH:
            raise InputError(f"An utterance may have {MAX_UTTERANCE_LENGTH:,} characters. Try a shorter text.")
        if draft is None:
            return self._workspace.preprocessor().explain(text)
        return _draft_preprocessor(self._workspace, self._settings(draft)).explain(text)

    def preview(self, draft: Draft, limit: int = 20) -> Effect:
        """Which families would merge or split. It reads the whole log, and saving the same draft is then quick."""
        before, after = self._workspace.corpus(), self._workspace.corpus_under(self._settings(draft))
        if len(before) != len(after):
            raise ConflictError("An import changed the project during the preview. Preview again.")
        return effect_of(before, after, self._workspace.state(), max(0, limit))

    def save(self, draft: Draft, summary: str = "Changed how text is read") -> Outcome:
        """Keep the draft, as one change that can be undone."""
        workspace, settings = self._workspace, self._settings(draft)
        # Regrouping first means that a rule which fails on some utterance is never saved.
        before, after = workspace.corpus().family_count, workspace.corpus_under(settings).family_count
        with workspace.action("rules") as action:
            saved = workspace.text_settings()
            if draft.version != version_of(saved):
                raise ConflictError(
                    "The rules were changed elsewhere since you opened them. Load them again, then edit."
                )
            action.set(TEXT_SETTING, settings.to_data())
            families = counted(after, "family", "families")
            change = f"{families}, as before" if before == after else f"{families} instead of {before:,}"
            return action.done(f"{summary}: {change}.")

    def set_language(self, language: str) -> Outcome:
        """Give one code, several with commas between, or "auto" to detect them as a first import would."""
        if language.strip().lower() == "auto":
            corpus = self._workspace.corpus()
            declared = self._workspace.store.utterances.declared_languages(self._workspace.state().sources)
            language = ",".join(find_languages(zip(corpus.texts, map(declared.get, corpus.ids.tolist()), strict=True)))
        draft = replace(self.draft(), language=language)
        return self.save(draft, f"Set the language to {', '.join(self._settings(draft).languages)}")

    def proposals(self, limit: int = 20) -> list[Proposal]:
        """Possible entity types: words that fill the same slot in many families, without changing their label."""
        corpus, labels = self._workspace.corpus(), self._workspace.state().labels
        language = next(iter(corpus.language_shares()), corpus.settings.language)
        rows = [row for row in corpus.representatives.tolist() if corpus.languages[row] == language]
        return propose_entities(
            [tuple(corpus.tokens[row].split()) for row in rows],
            language,
            [labels.of(utterance_id).intents for utterance_id in corpus.ids[rows].tolist()],
            limit=max(0, limit),
        )

    def proposed_values(self, name: str, *, without: Sequence[str] = ()) -> list[str]:
        """The values of the proposal of this name, less those left out."""
        proposal = next((proposal for proposal in self.proposals() if proposal.name == name), None)
        if proposal is None:
            raise NotFoundError(f"There is no proposal {name!r}. Proposals change with the rules, so list them again.")
        unwanted = {value.strip().casefold() for value in without}
        if unknown := sorted(unwanted - set(proposal.values)):
            raise NotFoundError(f"{unknown[0]!r} is not among the proposal's values: {', '.join(proposal.values)}.")
        return [value for value in proposal.values if value not in unwanted]

    def accept(self, name: str, values: Sequence[str]) -> Outcome:
        """Make a value list of a proposal's values, or of those that were kept."""
        return self.save(with_values(self.draft(), name, values), f"Added {counted(len(values), 'value')} to {name}")

    def _settings(self, draft: Draft) -> TextSettings:
        return settings_of(draft, self._workspace.text_settings())


@remembered
def _draft_preprocessor(_: Workspace, settings: TextSettings) -> Preprocessor:
    return Preprocessor.from_settings(settings)
