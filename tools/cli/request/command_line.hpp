#pragma once

#include "tools/cli/request/request.hpp"

namespace stagesim::tools::request {

/// A command that a shell takes as it is, with the request's flags that bear on a check, and then `more`
/// words.
std::string command_line(std::string_view subcommand, const Request& request,
                         const std::vector<std::string>& more = {});

/// A digest of the flags that make this another launch, beside its sizes and its device. See Report::variant.
std::string variant_of(Request request);

} // namespace stagesim::tools::request
