"""The rules that a provider has only for new resources, which a plan can apply since it knows what is new."""

from collections.abc import Iterable

from carina_analysis.jobs import pausing
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.model import Create, Effect
from carina_analysis.plan.notices import Notices
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.input_rules import broken_rules
from carina_analysis.typesystem.values import Value


def check_input_rules(resources: Iterable[Resource], effects: Iterable[Effect], notices: Notices) -> None:
    """Report each resource that the effects create or replace, and that breaks a `create_only` rule."""
    created = {(effect.subject.type, effect.subject.name) for effect in effects if isinstance(effect, Create)}
    for resource in pausing(resources):
        if resource.schema and (resource.declared.type_name, resource.identity) in created:
            broken = broken_rules(Value(v.entries(resource.desired)), resource.schema.body)
            if messages := [message for rule, message in broken if rule.scope is t.RuleScope.CREATE_ONLY]:
                notices.error("input_rule", "; ".join(messages), resource.subject)
