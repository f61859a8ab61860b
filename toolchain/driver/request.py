"""What the driver is asked to do."""

from functools import reduce
from typing import TYPE_CHECKING, Literal

from attrs import field, frozen

from toolchain.driver.locations import include_folder
from toolchain.driver.sources import Source
from toolchain.frontend.options import Options
from toolchain.ir import module
from toolchain.support.source import PrefixMap
from toolchain.support.warnings import WarningPolicy
from toolchain.target.features import Features

if TYPE_CHECKING:
    from toolchain.driver.link_request import LinkRequest

Stop = Literal["preprocess", "check", "ir", "pass", "assembly", "object", "image"]


@frozen(eq=False, repr=False)
class CodeOptions:
    """Changes to the options that a module records. None leaves one as it is."""

    level: module.OptLevel | None = None
    features: tuple[str, ...] = ()  # words, as for `Features.with_word`
    machine_files: tuple[str, ...] = ()  # that those were made from
    debug: bool | None = None
    fast_math: bool | None = None
    lto: bool | None = None
    unrolls: bool | None = None

    def applied_to(self, recorded: module.Options) -> module.Options:
        features = reduce(Features.with_word, self.features, recorded.features)
        if recorded.features.extension:
            recorded.features.extension.require_kept_by(features.extension)
        return recorded._replace(
            opt_level=self.level or recorded.opt_level,
            features=features,
            debug=recorded.debug if self.debug is None else self.debug,
            fast_math=recorded.fast_math if self.fast_math is None else self.fast_math,
            lto=recorded.lto if self.lto is None else self.lto,
            unrolls=recorded.unrolls if self.unrolls is None else self.unrolls,
        )


@frozen(eq=False, repr=False)
class DependencyRules:
    """Asks for a make rule for each source."""

    path: str | None = None  # by default, a .d file beside the output
    targets: tuple[str, ...] = ()  # quoted for make; by default, the output
    system_headers: bool = True
    phony_headers: bool = False
    alone: bool = False  # the rule is the output, in place of the preprocessor's text


@frozen(eq=False, repr=False)
class Request:
    sources: tuple[Source, ...]
    stop: Stop = "image"
    output: str | None = None  # by default, named as gcc would
    options: Options = field(factory=lambda: Options(system_paths=(include_folder(),)))
    code: CodeOptions = CodeOptions()  # overrides `options`, and what a source in IR records
    warnings: WarningPolicy = field(factory=WarningPolicy)
    inline: bool = True  # if not, only `always_inline` functions are
    recorded_prefixes: PrefixMap = ()  # for the file names in the outputs
    line_markers: bool = True  # in the preprocessor's text
    list_macros: bool = False  # in place of that text
    rules: DependencyRules | None = None
    stack_usage: bool = False  # write a .su file for each source
    save_temps: bool = False
    link: "LinkRequest | None" = None

    @property
    def module_options(self) -> module.Options:
        """What a module that is compiled from C or C++ records."""
        options = self.options
        asked = module.Options(options.level, options.features, options.debug, options.fast_math)
        return self.code.applied_to(asked)

    @property
    def front_end_options(self) -> Options:
        code = self.module_options
        return self.options._replace(
            level=code.opt_level, features=code.features, debug=code.debug, fast_math=code.fast_math
        )
