#pragma once

#include "tools/runtime/opencl/calls/handles.hpp"
#include "tools/runtime/opencl/objects/properties.hpp"

#include <set>

namespace stagesim::tools::icd {

struct Context : ObjectWith<cl_context> {
    Properties<cl_context_properties> properties;
    /// The addresses of the memory objects that a kernel may write.
    std::set<protocol::Address> writable;
};

/// Fails unless two objects that a call uses together belong to one context.
template <class First, class Second>
void require_same_context(const First& first, const Second& second) {
    require(first.context == second.context, CL_INVALID_CONTEXT,
            "the {} and the {} belong to different contexts", kind_of<typename First::Handle>.noun,
            kind_of<typename Second::Handle>.noun);
}

} // namespace stagesim::tools::icd
