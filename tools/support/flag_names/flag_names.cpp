#include "tools/support/flag_names/flag_names.hpp"

#include "isa/program/setting_names.hpp"

namespace stagesim::tools::flag_names {
namespace {

std::string_view flag_for(isa::Setting setting) {
    switch (setting) {
    case isa::Setting::kernel:
        return "--kernel";
    case isa::Setting::argument:
    case isa::Setting::further_argument:
        return "--arg";
    case isa::Setting::any_group_size:
        return "--local or --block";
    case isa::Setting::group_size:
        return "--local";
    case isa::Setting::dynamic_local_bytes:
        return "--shared BYTES";
    case isa::Setting::cluster_size:
        return "--cluster";
    case isa::Setting::device:
        return "--device";
    case isa::Setting::device_changes:
        return "--set";
    case isa::Setting::schedule:
        return "--schedule";
    case isa::Setting::accepts_equal_stores:
        return "--accept-equal-stores";
    case isa::Setting::times_all_groups:
        return "--all-groups";
    case isa::Setting::advises_large_launches:
        return "--advise";
    case isa::Setting::run_task:
        return "'stagesim run'";
    case isa::Setting::full_text:
        return "--full";
    case isa::Setting::export_language:
        return "--to";
    case isa::Setting::instruction_limit:
        return "--max-instructions";
    case isa::Setting::program_size_limit:
        return "--max-program-size";
    case isa::Setting::buffer_limit:
        return "--max-buffer-bytes";
    case isa::Setting::shadow_limit:
        return "--max-shadow-bytes";
    case isa::Setting::work_item_limit:
        return "--max-items";
    case isa::Setting::nesting_limit:
        return "--max-nesting";
    case isa::Setting::work_limit:
        return "--max-work";
    }
    return {};
}

} // namespace

void use_in_messages() {
    isa::name_settings_with(flag_for);
}

} // namespace stagesim::tools::flag_names
