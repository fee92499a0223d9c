#pragma once

#include <stagesim/report.hpp>

namespace stagesim::sim::session {

/// Adds the report of one more launch to that of a session.
void add_launch(Report& session, const Report& launch);

} // namespace stagesim::sim::session
