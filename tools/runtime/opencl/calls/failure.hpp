#pragma once

#include "tools/runtime/protocol/messages.hpp"

#include <CL/cl_icd.h>
#include <fmt/format.h>

namespace stagesim::tools::icd {

/// Why a call of the API fails. It is thrown, and the call's entry point makes a status of it.
struct Failure {
    cl_int status = CL_SUCCESS;
    std::string cause;
    /// See protocol::NoteFailure.
    protocol::Address bad_address = 0;
    std::uint64_t bad_bytes = 0;
};

[[noreturn]] void throw_failure(cl_int status, fmt::string_view cause, fmt::format_args values);

/// `cause` is a format for the values.
template <class... Values>
[[noreturn]] void fail(cl_int status, fmt::string_view cause, const Values&... values) {
    throw_failure(status, cause, fmt::make_format_args(values...));
}

template <class... Values>
void require(bool holds, cl_int status, fmt::string_view cause, const Values&... values) {
    if (!holds) {
        fail(status, cause, values...);
    }
}

/// As in "CL_INVALID_VALUE".
std::string status_name(cl_int status);

} // namespace stagesim::tools::icd
