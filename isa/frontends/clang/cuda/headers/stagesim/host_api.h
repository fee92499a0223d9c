// The runtime API, which tools/runtime/cuda implements.
#pragma once

#include <stagesim/host/arrays.h>
#include <stagesim/host/copies.h>
#include <stagesim/host/device.h>
#include <stagesim/host/errors.h>
#include <stagesim/host/graphs.h>
#include <stagesim/host/launches.h>
#include <stagesim/host/memory.h>
#include <stagesim/host/refused.h>
#include <stagesim/host/streams.h>
