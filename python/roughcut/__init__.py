"""What in this data implies that value?"""

from roughcut import _core

__version__ = _core.version()
