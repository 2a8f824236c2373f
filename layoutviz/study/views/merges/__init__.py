from layoutviz.study.views.merge_groups import MergeGroups as MergeGroups  # FORWARD
