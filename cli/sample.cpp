namespace roost::cli {
class CommandLine;
void add_sampling_commands(CommandLine& /*line*/) {}
}  // namespace roost::cli
