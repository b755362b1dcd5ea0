call TWICE
#include "rival.inc"
