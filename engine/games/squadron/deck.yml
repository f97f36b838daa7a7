# Three cards of each aircraft. Every deck also has six KEEPEM cards and one VICTORY.
version: 1
axis: [Germany, Italy, Japan]
aircraft:
  - {name: Focke Wulf FW 190, category: fighter, nation: Germany}
  - {name: Messerschmitt ME-109, category: fighter, nation: Germany}
  - {name: Messerschmitt ME-110, category: fighter, nation: Germany}
  - {name: Dornier Do 26, category: bomber, nation: Germany}
  - {name: Heinkel He 111, category: bomber, nation: Germany}
  - {name: Savoia Marchetti SM82, category: bomber, nation: Italy}
  - {name: Mitsubishi 96, category: fighter, nation: Japan}
  - {name: Nakajima 97, category: fighter, nation: Japan}
  - {name: Sento KI-001, category: fighter, nation: Japan}
  - {name: Baku Geki KI-99, category: bomber, nation: Japan}
  - {name: Mitsubishi 98, category: bomber, nation: Japan}
  - {name: Mitsubishi 99, category: bomber, nation: Japan}
  - {name: I-16, category: fighter, nation: Soviet Union}
  - {name: Boulton Paul Defiant, category: fighter, nation: UK}
  - {name: Hawker Hurricane, category: fighter, nation: UK}
  - {name: Supermarine Spitfire, category: fighter, nation: UK}
  - {name: Bristol Blenheim, category: bomber, nation: UK}
  - {name: Short Stirling, category: bomber, nation: UK}
  - {name: Vickers Wellington, category: bomber, nation: UK}
  - {name: Bell P-39D, category: fighter, nation: US AF}
  - {name: Brewster F2A-3, category: fighter, nation: US AF}
  - {name: Curtiss P-40E, category: fighter, nation: US AF}
  - {name: Grumman F4f-4, category: fighter, nation: US AF}
  - {name: Boeing B-17E, category: bomber, nation: US AF}
  - {name: Consolidated PB2Y-3, category: bomber, nation: US AF}
  - {name: Douglas A-20a, category: bomber, nation: US AF}
  - {name: Northrop A-17a, category: bomber, nation: US AF}
  - {name: Lockheed P-38E, category: fighter, nation: US Navy}
  - {name: Republic P-47D, category: fighter, nation: US Navy}
  - {name: Consolidated B-24D, category: bomber, nation: US Navy}
  - {name: Martin B-26C, category: bomber, nation: US Navy}
