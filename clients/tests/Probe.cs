// The game that test_clients.py plays through the C# client.
using System;
using System.Globalization;
using System.Linq;
using Playbench;

internal static class Probe
{
    private static readonly LiveContent Live = new(Environment.GetEnvironmentVariable("PROBE_EXPORT") ?? "");

    private static void Main()
    {
        CultureInfo culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        culture.NumberFormat.NegativeSign = "−";
        CultureInfo.CurrentCulture = culture;
        Live.Poll();
        if (Environment.GetEnvironmentVariable("PROBE_KIND") == "turns")
        {
            Client.ServeTurns("named", Start, Act);
        }
        else
        {
            Console.Write("a line that is not ended");
            Client.Serve(Run, Metric.Mean("named", "value"), Metric.Rate("numbered", "value"));
        }
    }

    private static object Run(Json content, Json record, uint seed)
    {
        Console.WriteLine("{\"printed\": \"한\"}");
        return new { value = (double)record["value"], seed };
    }

    private static object Start(Json content, Json record, uint seed) =>
        new { state = new { seed, big = long.MaxValue, third = 1.0 / 3 }, actions = new[] { "go" }, result = (string?)null };

    private static object Act(Json content, Json state, Json action)
    {
        object seen = action.ToString().Trim('"') switch
        {
            "fail" => state["missing"],
            "infinity" => double.PositiveInfinity,
            "state" => new object[] { (uint)state["seed"], (long)state["big"] == long.MaxValue, (double)state["third"] == 1.0 / 3 },
            "poll" => new object[] { Live.Poll(), Live.Error is not null, Live.Content["named"]["plain"]["value"] },
            "content" => content.Fields.ToDictionary(own => own.Key, own => own.Value.Fields.Keys),
            _ => action,
        };
        return new { state, actions = Array.Empty<string>(), seen };
    }
}
