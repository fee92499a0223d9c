#pragma once

#include <stagesim/verification.hpp>

#include <span>

namespace stagesim::tools::study {

/// What the JSON reports of all shards of one `verify` say together.
struct VerifiedShards {
    std::string kernel;
    Verification verification;
};

bool is_report_of_verify(const std::string& path);

/// Throws an Error unless the reports are of one question, and no shard is missing.
VerifiedShards join_shards(std::span<const std::string> paths);

} // namespace stagesim::tools::study
