from layoutviz.study.views.requests.picture import GPU_SOURCES as GPU_SOURCES  # FORWARD
from layoutviz.study.views.requests.picture import Pick as Pick  # FORWARD
from layoutviz.study.views.requests.picture import PickedViewpoint as PickedViewpoint  # FORWARD
from layoutviz.study.views.requests.picture import banks as banks  # FORWARD
from layoutviz.study.views.requests.picture import sectors as sectors  # FORWARD
from layoutviz.study.views.requests.picture import telling_source as telling_source  # FORWARD
