"""What every verb does with its arguments before it runs."""

from collections import Counter

import click

from sharedtask.core.files import readable


class Verb(click.Command):
    """A command that refuses an option with one value that is given twice."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:
            self._refuse_repeats(ctx, args)
        return super().parse_args(ctx, args)

    def _refuse_repeats(self, ctx: click.Context, args: list[str]) -> None:
        """Left alone, click keeps the last value of a repeated option and drops the others without a word."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for parameter, times in Counter(given).items():
            if times > 1 and _takes_one_value(parameter):
                names = "/".join([parameter.opts[0], *parameter.secondary_opts])
                ctx.fail(f"{names} is given {times} times, and takes one value.")


def _takes_one_value(parameter: click.Parameter) -> bool:
    if not isinstance(parameter, click.Option) or parameter.multiple:
        return False
    if parameter.is_flag:  # Saying a flag again loses nothing, unless it has an opposite.
        return bool(parameter.secondary_opts)
    return True


class Verbs(click.Group):
    """A verb with verbs of its own, such as `data`."""

    command_class = Verb


class Text(click.types.StringParamType):
    """A typed name that is compared with the text of a file, whatever the locale made of its bytes."""

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return readable(str(value))


TEXT = Text()
