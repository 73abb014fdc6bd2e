"""Count and time the calls that xlwings makes into the engine, each of which would go to Excel."""

import inspect
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from tests.rig import engine


@dataclass
class Meter:
    calls: int = 0
    seconds: float = 0
    is_inside: bool = False

    def around(self, function):
        def measured(*arguments, **keywords):
            if self.is_inside:
                return function(*arguments, **keywords)
            self.is_inside, start = True, time.perf_counter()
            try:
                return function(*arguments, **keywords)
            finally:
                self.is_inside = False
                self.calls += 1
                self.seconds += time.perf_counter() - start

        return measured


@contextmanager
def metered():
    meter = Meter()
    classes = [each for each in vars(engine).values() if inspect.isclass(each) and each.__module__ == engine.__name__]
    with ExitStack() as patches:
        for owner in classes:
            for name, member in list(vars(owner).items()):
                if isinstance(member, property):
                    accessors = [each and meter.around(each) for each in (member.fget, member.fset)]
                    patches.enter_context(patch.object(owner, name, property(*accessors)))
                elif inspect.isfunction(member):
                    patches.enter_context(patch.object(owner, name, meter.around(member)))
        yield meter
