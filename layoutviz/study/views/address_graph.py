from layoutviz.study.views.addresses import address_graphs as address_graphs  # FORWARD
from layoutviz.study.views.addresses import check_access as check_access  # FORWARD
