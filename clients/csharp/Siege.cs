// A game with its own bot: catapults try to break a castle's wall before their supplies run out.
using System;
using Playbench;

internal static class Siege
{
    private static void Main() =>
        Client.Serve(Run, Metric.Rate("castles", "win_rate"), Metric.Mean("castles", "days"));

    private static object Run(Json content, Json castle, uint seed)
    {
        Random dice = new(unchecked((int)seed));
        int wall = (int)castle["wall"];
        int days = 0;
        while (wall > 0 && days < (int)castle["supplies"])
        {
            days++;
            if (dice.NextDouble() < (double)castle["hit_chance"])
            {
                wall -= dice.Next(1, 7);
            }
        }
        return new { win_rate = wall <= 0, days };
    }
}
