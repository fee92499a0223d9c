#pragma once

namespace stagesim::tools::flag_names {

/// From now on, the library's messages name the command's flags where they give a remedy.
void use_in_messages();

} // namespace stagesim::tools::flag_names
