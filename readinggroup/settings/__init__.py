"""One set of settings for every site. Hosts change them through the environment alone."""

from .core import *
from .environment import *
from .security import *
from .services import *
from .sign_in import *
from .sweeps import *
