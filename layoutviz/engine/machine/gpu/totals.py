from layoutviz.engine.machine.gpu.requests import SiteRequests as SiteRequests  # FORWARD
from layoutviz.engine.machine.gpu.requests import Totals as Totals  # FORWARD
