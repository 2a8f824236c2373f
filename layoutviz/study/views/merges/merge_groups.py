from layoutviz.study.views.merge_groups import SHOWN_ACCESSES as SHOWN_ACCESSES  # FORWARD
from layoutviz.study.views.merge_groups import MergeGroups as MergeGroups  # FORWARD
from layoutviz.study.views.merge_groups import merge_groups as merge_groups  # FORWARD
