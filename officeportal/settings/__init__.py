"""Every setting comes from the environment or a `.env` file, and none is required."""

from officeportal.settings.assistant import *
from officeportal.settings.attendance import *
from officeportal.settings.core import *
from officeportal.settings.jobs import *
from officeportal.settings.mcp import *
from officeportal.settings.sign_in import *
from officeportal.settings.storage import *
