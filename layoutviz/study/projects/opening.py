from layoutviz.study.opening import opening_state as opening_state  # FORWARD
from layoutviz.study.opening import resolved as resolved  # FORWARD
from layoutviz.study.opening import stored as stored  # FORWARD
from layoutviz.study.projects.format import is_stored as is_stored  # FORWARD
