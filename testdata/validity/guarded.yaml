# guards.yaml refuses each of these but the ones named fine.
{apiVersion: example.com/v1, kind: Gear, metadata: {name: too-few-teeth}, teeth: 2}
---
{apiVersion: example.com/v1, kind: Gear, metadata: {name: fine}, teeth: 3}
---
{apiVersion: v1, kind: Pod, metadata: {name: on-the-host}, spec: {hostPID: true, containers: [{name: a, image: a}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: too-large}, spec: {containers: [{name: a, image: a, resources: {limits: {memory: 65Mi}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: fine}, spec: {containers: [{name: a, image: a}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: over-quota}, spec: {ports: [{port: 80}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: intercepted, labels: {intercept: 'true'}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: fine}}
