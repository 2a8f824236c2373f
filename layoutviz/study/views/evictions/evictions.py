from layoutviz.study.views.eviction_matrix import EVICTIONS_BY as EVICTIONS_BY  # FORWARD
from layoutviz.study.views.eviction_matrix import Evictions as Evictions  # FORWARD
from layoutviz.study.views.eviction_matrix import Matrix as Matrix  # FORWARD
from layoutviz.study.views.eviction_matrix import evictions as evictions  # FORWARD
