"""The grammar of statements (C11 6.8)."""

from typing import Any, NamedTuple

from attrs import evolve

from toolchain.frontend.parse import syntax as s
from toolchain.frontend.parse.context import Context, Rules, appended, one, second
from toolchain.support.tokens import Token

_DECLARATIONS = (s.Declaration, s.StaticAssert, s.FunctionDefinition, s.LocalLabels)


class _Opening(NamedTuple):
    """The first token of a statement that is a scope."""

    token: Token
    scope: int


class _OpenBlock(NamedTuple):
    token: Token
    scope: int
    items: list[s.BlockItem]
    labels: list[s.Label | s.Case]  # waiting for their statement


class _OpenIf(NamedTuple):
    """A chain of `else if`s, gathered from the left so that its length does not count as nesting."""

    scope: int
    arms: list[tuple[Token, s.Expression, s.Statement]]
    token: Token
    condition: s.Expression
    inner_scope: int  # of the statement that `condition` guards


def rules(context: Context) -> Rules:
    return _simple(context) | _blocks(context) | _selection(context) | _loops(context) | _assembly()


def _simple(context: Context) -> Rules:
    def case_range(token: Token, first: s.Expression, dots: Token, last: s.Expression, _: Token) -> s.Case:
        context.extension(dots, "case ranges")
        return s.Case(token, first, last)

    def computed_goto(token: Token, _: Token, target: s.Expression, end: Token) -> s.ComputedGoto:
        context.extension(token, "'goto *'")
        return s.ComputedGoto(token, target)

    return {
        "statement: unlabelled": None,
        "statement: labels unlabelled": lambda labels, body: s.Labelled(labels[0].token, labels, body),
        "statement: attributes ';'": lambda _, token: s.ExpressionStatement(token, None),
        "labels: label": one,
        "labels: labels label": appended,
        "label: name ':' optional_attributes": lambda name, _, attributes: s.Label(name, attributes),
        "label: 'case' conditional ':'": lambda token, value, _: s.Case(token, value, None),
        "label: 'case' conditional '...' conditional ':'": case_range,
        "label: 'default' ':'": lambda token, _: s.Case(token, None, None),
        "unlabelled: block": None,
        "unlabelled: expression_statement": None,
        "expression_statement: ';'": lambda token: s.ExpressionStatement(token, None),
        "expression_statement: expression ';'": lambda value, token: s.ExpressionStatement(token, value),
        "unlabelled: 'goto' name ';'": lambda token, label, _: s.Goto(token, label),
        "unlabelled: 'goto' '*' expression ';'": computed_goto,
        "unlabelled: 'continue' ';'": lambda token, _: s.Jump(token),
        "unlabelled: 'break' ';'": lambda token, _: s.Jump(token),
        "unlabelled: TAIL_RETURN expression ';'": lambda token, value, _: s.Return(token, value),
        "unlabelled: 'return' optional_expression ';'": lambda token, value, _: s.Return(token, value),
    }


def _blocks(context: Context) -> Rules:
    def add_definition(
        block: _OpenBlock, item: s.Declaration | s.StaticAssert | s.FunctionDefinition
    ) -> _OpenBlock:
        if isinstance(item, s.Declaration) and _is_only_attributes(item):
            return _add_statement(block, s.ExpressionStatement(item.token, None))
        if block.labels:
            context.extension(item.token, "a label before a declaration", since=2023)
            _add_statement(block, s.ExpressionStatement(item.token, None))
        if block.items and not isinstance(block.items[-1], _DECLARATIONS):
            context.extension(item.token, "declarations after statements", since=1999)
        block.items.append(item)
        return block

    def add_local_labels(block: _OpenBlock, token: Token, names: list[Token], _: Token) -> _OpenBlock:
        context.extension(token, "local labels")
        block.items.append(s.LocalLabels(token, names))
        return block

    def close(block: _OpenBlock, end: Token) -> s.Block:
        if block.labels:
            context.extension(block.labels[-1].token, "a label at the end of a block", since=2023)
            _add_statement(block, s.ExpressionStatement(end, None))
        context.scopes.close(block.scope)
        return s.Block(block.token, block.items, end)

    return {
        "block: open_block '}'": close,
        "open_block: '{'": lambda token: _OpenBlock(token, context.scopes.open(), [], []),
        "open_block: open_block unlabelled": _add_statement,
        "open_block: open_block label": _add_label,
        "open_block: open_block definition": add_definition,
        "open_block: open_block '__label__' names ';'": add_local_labels,
        "names: name": one,
        "names: names ',' name": appended,
    }


def _is_only_attributes(declaration: s.Declaration) -> bool:
    """As in `__attribute__((fallthrough));`."""
    specifiers = declaration.specifiers
    return bool(specifiers.attributes) and not (declaration.declared or specifiers.has_keywords_or_types)


def _add_label(block: _OpenBlock, label: s.Label | s.Case) -> _OpenBlock:
    block.labels.append(label)
    return block


def _add_statement(block: _OpenBlock, statement: s.Statement) -> _OpenBlock:
    if block.labels:
        statement = s.Labelled(block.labels[0].token, block.labels.copy(), statement)
        block.labels.clear()
    block.items.append(statement)
    return block


def _selection(context: Context) -> Rules:
    scopes = context.scopes

    def first_arm(opening: _Opening, condition: s.Expression) -> _OpenIf:
        return _OpenIf(opening.scope, [], opening.token, condition, scopes.open())

    def next_arm(chain: _OpenIf, token: Token, condition: s.Expression) -> _OpenIf:
        return _OpenIf(chain.scope, chain.arms, token, condition, scopes.open())

    def end_arm(chain: _OpenIf, then: s.Statement, *_: Token) -> _OpenIf:
        scopes.close(chain.inner_scope)
        chain.arms.append((chain.token, chain.condition, then))
        return chain

    def finish(chain: _OpenIf, result: s.Statement | None) -> s.Statement | None:
        scopes.close(chain.scope)
        for token, condition, then in reversed(chain.arms):
            result = s.If(token, condition, then, result)
        return result

    return {
        "if: 'if' %prec SHIFT": lambda token: _Opening(token, scopes.open()),
        "if_head: if parenthesized": first_arm,
        "if_head: else_head 'if' parenthesized": next_arm,
        "else_head: if_head statement 'else'": end_arm,
        "unlabelled: if_head statement %prec SHIFT": lambda chain, then: finish(end_arm(chain, then), None),
        "unlabelled: else_head statement": finish,
    }


def _loops(context: Context) -> Rules:
    """`switch` is here too. Each of these is a scope, which only an `enum` or a `for` can add to."""
    scopes = context.scopes

    def closed(opening: _Opening) -> Token:
        scopes.close(opening.scope)
        return opening.token

    def do_while(head: tuple[_Opening, s.Statement], _: Token, test: s.Expression, end: Token) -> s.DoWhile:
        opening, body = head
        return s.DoWhile(closed(opening), body, test)

    def for_declaration(declaration: s.Declaration) -> s.Declaration:
        context.extension(declaration.token, "a declaration in a 'for' loop", since=1999)
        return declaration

    def extended(_: Token, declaration: s.Declaration) -> s.Declaration:
        context.extension_depth -= 1
        return evolve(declaration, extension=True)

    return {
        **{
            f"{keyword}: '{keyword}'": lambda token: _Opening(token, scopes.open())
            for keyword in ("switch", "while", "do", "for")
        },
        "unlabelled: switch parenthesized statement": lambda start, value, body: s.Switch(
            closed(start), value, body
        ),
        "unlabelled: while parenthesized statement": lambda start, test, body: s.While(
            closed(start), test, body
        ),
        "unlabelled: do_body 'while' parenthesized ';'": do_while,
        "do_body: do statement": lambda opening, body: (_Opening(closed(opening), scopes.open()), body),
        "unlabelled: for clauses statement": lambda opening, v, body: s.For(
            closed(opening), v[0], v[1], v[2], body
        ),
        "clauses: '(' for_start optional_expression ';' optional_expression ')'": lambda *v: (
            v[1],
            v[2],
            v[4],
        ),
        "for_start: expression_statement": None,
        "for_start: static_assert": None,
        "for_start: declaration": for_declaration,
        "for_start: extension declaration": extended,
    }


def _asm(head: list[Token], _: Token, text: s.String, sections: tuple[Any, ...], *end: Token) -> s.Asm:
    is_volatile = any(token.kind == "volatile" for token in head)
    return s.Asm(head[0], text, is_volatile, bool(sections), *sections)


def _assembly() -> Rules:
    return {
        "unlabelled: asm_head '(' strings asm_sections ')' ';'": _asm,
        "asm_head: 'asm'": one,
        **{f"asm_head: asm_head '{keyword}'": appended for keyword in ("volatile", "inline", "goto")},
        "asm_sections:": tuple,
        "asm_sections: operands": lambda *sections: sections,
        "asm_sections: operands operands": lambda *sections: sections,
        "asm_sections: operands operands clobbers": lambda *sections: sections,
        "asm_sections: operands operands clobbers ':' names": lambda *v: (*v[:3], v[4]),
        "operands: ':'": lambda _: (),
        "operands: ':' operand_list": second,
        "operand_list: operand": one,
        "operand_list: operand_list ',' operand": appended,
        "operand: strings parenthesized": lambda constraint, value: s.AsmOperand(
            constraint.token, constraint, value
        ),
        "operand: '[' name ']' strings parenthesized": lambda *v: s.AsmOperand(v[3].token, v[3], v[4], v[1]),
        "clobbers: ':'": lambda _: (),
        "clobbers: ':' clobber_list": second,
        "clobber_list: strings": one,
        "clobber_list: clobber_list ',' strings": appended,
    }
